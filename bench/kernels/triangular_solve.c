/* Solves L X = B in place, by forward substitution for one right-hand side after another. */
#include "kernel.h"

#ifdef WITH_BLAS
#include <cblas.h>

static void solve(int n, double l[n][n], double x[n][n])
{
    cblas_dtrsm(CblasRowMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, n, n, 1, *l, n,
                *x, n);
}
#else
static void solve(int n, double l[n][n], double x[n][n])
{
    for (int side = 0; side < n; side++)
        for (int i = 0; i < n; i++) {
            for (int k = 0; k < i; k++)
                x[i][side] -= l[i][k] * x[k][side];
            x[i][side] /= l[i][i];
        }
}
#endif

int main(int argc, char **argv)
{
    int n = size_from(argc, argv, 1000);
    void *l = dominant_matrix(n, 1), *x = noise((size_t)n * n, 2);
    double start = now();
    solve(n, l, x);
    report(start, x, (size_t)n * n);
    return 0;
}
