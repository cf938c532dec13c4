/* C = A B^T on flat arrays, each element a dot product of two rows. */
#include "kernel.h"

#ifdef WITH_BLAS
#include <cblas.h>

static void multiply(int n, const double *a, const double *b, double *c)
{
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, n, n, n, 1, a, n, b, n, 0, c, n);
}
#else
static void multiply(int n, const double *a, const double *b, double *c)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            double dot = 0;
            for (int k = 0; k < n; k++)
                dot += a[i * n + k] * b[j * n + k];
            c[i * n + j] = dot;
        }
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
