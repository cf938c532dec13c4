// run: apply --passes 'expand,distribute,interchange(goal=product)'
// expect: fired interchange 4
// expect: refused dependence
// expect: refused no-contraction
// expect: refused already-best
// run: apply --passes 'expand,distribute,interchange(goal=product),register-tile(rows=3,vectors=1,depth=4)'
// expect: fired register-tile 5
#include <stdio.h>
#include <string.h>

enum { N = 11 };
static double s[N][N][N][N], t[N][N][N][N], r[N][N][N][N];

static void two_sums(int n)
{
    for (int a = 0; a < n; a++)
        for (int b = 0; b < n; b++)
            for (int c = 0; c < n; c++)
                for (int e = 0; e < n; e++)
                    for (int f = 0; f < n; f++)
                        r[0][a][b][c] += s[a][e][b][f] * t[c][f][1][e];
}

static void behind_an_accumulator(int n)
{
    for (int a = 0; a < n; a++)
        for (int b = 0; b <= a; b++) {
            double sum = 0;
            for (int e = 0; e < n; e++)
                for (int f = n - 1; f >= 0; f--)
                    sum = sum / 2 + s[a][e][f][0] * t[f][e][b][1];
            r[1][2][a][b] = sum;
        }
}

static void batch_inside(int n)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int m = 0; m < n; m++)
                for (int k = 0; k < n; k++)
                    r[2][m][i][j] += s[0][m][i][k] * t[0][m][k][j];
}

static void batch_outside(int n)
{
    for (int m = 0; m < n; m++)
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
                for (int k = 0; k < n; k++)
                    r[3][m][i][j] += s[0][m][i][k] * t[0][m][k][j];
}

static void sum_outside(int n)
{
    for (int k = 0; k < n; k++)
        for (int a = 0; a < n; a++)
            for (int i = 0; i < n; i++)
                for (int j = 0; j < n; j++)
                    r[4][a][i][j] += s[0][a][i][k] * t[0][0][k][j];
}

static void reads_its_results(int n)
{
    for (int i = 1; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int m = 0; m < n - 1; m++)
                for (int k = 0; k < n; k++)
                    r[5][m][i][j] += s[0][m][i][k] * t[0][m][k][j] + r[5][m + 1][i - 1][j] / 16;
}

static void shares_nothing(int n)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int e = 0; e < n; e++)
                for (int f = 0; f < n; f++)
                    r[6][0][i][j] += s[i][j][e][f] * t[0][0][e][f];
}

int main(void)
{
    void (*const routines[])(int) = {two_sums,    behind_an_accumulator, batch_inside,  batch_outside,
                                     sum_outside, reads_its_results,     shares_nothing};
    static double flat[N * N * N * N];
    for (int i = 0; i < N * N * N * N; i++)
        flat[i] = i % 23 / 7.0 + i % 5;
    memcpy(s, flat, sizeof s);
    memcpy(t, flat + 9, sizeof t - 9 * sizeof *flat);
    for (int n = 0; n <= N; n++)
        for (unsigned which = 0; which < sizeof routines / sizeof *routines; which++) {
            unsigned long long hash = 0, bits;
            routines[which](n);
            memcpy(flat, r, sizeof r);
            for (int i = 0; i < N * N * N * N; i++) {
                memcpy(&bits, &flat[i], sizeof bits);
                hash = hash * 31 + bits;
            }
            printf("%llx\n", hash);
        }
    return 0;
}
