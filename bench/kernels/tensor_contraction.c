/* R(a,b,c,d) = the sum over e and f of S(a,e,b,f) T(d,f,c,e). */
#include "kernel.h"

static void contract(int n, double s[n][n][n][n], double t[n][n][n][n], double r[n][n][n][n])
{
    for (int a = 0; a < n; a++)
        for (int b = 0; b < n; b++)
            for (int c = 0; c < n; c++)
                for (int d = 0; d < n; d++)
                    for (int e = 0; e < n; e++)
                        for (int f = 0; f < n; f++)
                            r[a][b][c][d] += s[a][e][b][f] * t[d][f][c][e];
}

int main(int argc, char **argv)
{
    int n = size_from(argc, argv, 28);
    size_t count = (size_t)n * n * n * n;
    void *s = noise(count, 1), *t = noise(count, 2), *r = zeroes(count);
    double start = now();
    contract(n, s, t, r);
    report(start, r, count);
    return 0;
}
