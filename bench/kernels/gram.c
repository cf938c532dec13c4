/* The lower triangle of the Gram matrix G = V V^T. */
#include "kernel.h"

#ifdef WITH_BLAS
#include <cblas.h>

static void gram(int n, double v[n][n], double g[n][n])
{
    cblas_dsyrk(CblasRowMajor, CblasLower, CblasNoTrans, n, n, 1, *v, n, 1, *g, n);
}
#else
static void gram(int n, double v[n][n], double g[n][n])
{
    for (int p = 0; p < n; p++)
        for (int q = 0; q <= p; q++)
            for (int d = 0; d < n; d++)
                g[p][q] += v[p][d] * v[q][d];
}
#endif

int main(int argc, char **argv)
{
    int n = size_from(argc, argv, 1100);
    void *v = noise((size_t)n * n, 1), *g = zeroes((size_t)n * n);
    double start = now();
    gram(n, v, g);
    report(start, g, (size_t)n * n);
    return 0;
}
