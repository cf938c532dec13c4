// Under flags without -fopenmp, a directive keeps its loop and the nests below it are rewritten.
// The result is then built with threads, and must still be right.
// flags: -O1
// run: apply --passes 'interchange,tile(size=4),unroll-jam(factor=2),scalar-replace'
// expect: fired tile
// expect: refused directed
// expect: contains #pragma omp parallel for private(j, k) reduction(+ : total)
// expect: contains #pragma omp for collapse(2)
#include <stdio.h>

enum { N = 37 };
static long a[N][N], b[N][N], c[N][N], cube[3][3][N][N];

static long product(int n)
{
    int i, j, k;
    long total = 0;
#pragma omp parallel for private(j, k) reduction(+ : total)
    for (i = 0; i < n; i++) {
        for (j = 0; j < n; j++)
            for (k = 0; k < n; k++)
                c[i][j] += a[i][k] * b[k][j];
        total += c[i][0];
    }
    return total;
}

static void spread(int n)
{
#pragma omp parallel
    {
#pragma omp for collapse(2)
        for (int p = 0; p < 3; p++)
            for (int q = 0; q < 3; q++)
                for (int j = 0; j < n; j++)
                    for (int i = 0; i < n; i++)
                        cube[p][q][i][j] += c[j][i] * p + q;
    }
}

int main(void)
{
    for (int i = 0; i < N * N; i++)
        a[i / N][i % N] = i % 7, b[i / N][i % N] = i % 11;
    for (int n = 0; n <= N; n += n < 5 ? 1 : 16) {
        printf("%ld\n", product(n));
        spread(n);
    }
    for (int i = 0; i < N * N; i++)
        printf("%ld %ld\n", c[i / N][i % N], cube[2][1][i / N][i % N]);
    return 0;
}
