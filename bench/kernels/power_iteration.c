/* Steps of x = A^T A x, scaled so that x stays near 1. */
#include "kernel.h"

#ifdef WITH_BLAS
#include <cblas.h>

static void step(int n, double scale, double a[n][n], double x[n], double y[n])
{
    cblas_dgemv(CblasRowMajor, CblasNoTrans, n, n, scale, *a, n, x, 1, 0, y, 1);
    cblas_dgemv(CblasRowMajor, CblasTrans, n, n, scale, *a, n, y, 1, 0, x, 1);
}
#else
static void step(int n, double scale, double a[n][n], double x[n], double y[n])
{
    for (int row = 0; row < n; row++) {
        double sum = 0;
        for (int column = 0; column < n; column++)
            sum += a[row][column] * x[column];
        y[row] = scale * sum;
    }
    for (int column = 0; column < n; column++) {
        double sum = 0;
        for (int row = 0; row < n; row++)
            sum += a[row][column] * y[row];
        x[column] = scale * sum;
    }
}
#endif

int main(int argc, char **argv)
{
    int n = size_from(argc, argv, 2000);
    void *a = noise((size_t)n * n, 1), *x = noise(n, 2), *y = zeroes(n);
    double start = now();
    for (int i = 0; i < 30; i++)
        step(n, 2.0 / n, a, x, y);
    report(start, x, n);
    return 0;
}
