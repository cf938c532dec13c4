#include <stdio.h>
enum { N = 19 };
static double s[N][N][N][N], t[N][N][N][N], r[N][N][N][N];

static void contract(int n)
{
    for (int a = 0; a < n; a++)
        for (int b = 0; b < n; b++)
            for (int c = 0; c < n; c++)
                for (int d = 0; d < n; d++)
                    for (int e = 0; e < n; e++)
                        for (int f = 0; f < n; f++)
                            r[a][b][c][d] += s[e][a][f][b] * t[d][f][c][e];
}

int main(int argc, char **argv)
{
    double total = 0;
    (void)argv;
    for (int i = 0; i < N * N * N; i++) {
        s[i / N / N][i / N % N][i % N][i % 7] = i % 17 / 3.0;
        t[i % 11][i / N / N][i / N % N][i % N] = i % 13 / 7.0;
    }
    contract(N + 1 - argc);
    for (int i = 0; i < N * N * N; i++)
        total += r[i / N / N][i % 7][i / N % N][i % N] * (i % 5);
    printf("%a\n", total);
    return 0;
}
