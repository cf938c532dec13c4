/* C = C + A B, as the definition reads. */
#include "kernel.h"

#ifdef WITH_BLAS
#include <cblas.h>

static void multiply(int n, double a[n][n], double b[n][n], double c[n][n])
{
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, *a, n, *b, n, 1, *c, n);
}
#else
static void multiply(int n, double a[n][n], double b[n][n], double c[n][n])
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                c[i][j] += a[i][k] * b[k][j];
}
#endif

int main(int argc, char **argv)
{
    int n = size_from(argc, argv, 1000);
    void *a = noise((size_t)n * n, 1), *b = noise((size_t)n * n, 2), *c = zeroes((size_t)n * n);
    double start = now();
    multiply(n, a, b, c);
    report(start, c, (size_t)n * n);
    return 0;
}
