/* A = L L^T, column by column, from the lower triangle of A. */
#include "kernel.h"

#include <math.h>

static void factor(int n, double a[n][n], double l[n][n])
{
    for (int j = 0; j < n; j++) {
        double square = a[j][j];
        for (int k = 0; k < j; k++)
            square -= l[j][k] * l[j][k];
        l[j][j] = sqrt(square);
        for (int i = j + 1; i < n; i++) {
            double rest = a[i][j];
            for (int k = 0; k < j; k++)
                rest -= l[i][k] * l[j][k];
            l[i][j] = rest / l[j][j];
        }
    }
}

int main(int argc, char **argv)
{
    int n = size_from(argc, argv, 1400);
    void *a = dominant_matrix(n, 1), *l = zeroes((size_t)n * n);
    double start = now();
    factor(n, a, l);
    report(start, l, (size_t)n * n);
    return 0;
}
