/* X = U X in place, where U is upper triangular with ones on its diagonal. */
#include "kernel.h"

#ifdef WITH_BLAS
#include <cblas.h>

static void multiply(int n, double u[n][n], double x[n][n])
{
    cblas_dtrmm(CblasRowMajor, CblasLeft, CblasUpper, CblasNoTrans, CblasUnit, n, n, 1, *u, n, *x,
                n);
}
#else
static void multiply(int n, double u[n][n], double x[n][n])
{
    for (int row = 0; row < n; row++)
        for (int below = row + 1; below < n; below++)
            for (int column = 0; column < n; column++)
                x[row][column] += u[row][below] * x[below][column];
}
#endif

int main(int argc, char **argv)
{
    int n = size_from(argc, argv, 1200);
    void *u = noise((size_t)n * n, 1), *x = noise((size_t)n * n, 2);
    double start = now();
    multiply(n, u, x);
    report(start, x, (size_t)n * n);
    return 0;
}
