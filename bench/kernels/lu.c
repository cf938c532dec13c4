/* A = L U in place, by Gaussian elimination without pivoting. */
#include "kernel.h"

static void eliminate(int n, double a[n][n])
{
    for (int pivot = 0; pivot < n; pivot++)
        for (int row = pivot + 1; row < n; row++) {
            a[row][pivot] /= a[pivot][pivot];
            for (int column = pivot + 1; column < n; column++)
                a[row][column] -= a[row][pivot] * a[pivot][column];
        }
}

int main(int argc, char **argv)
{
    int n = size_from(argc, argv, 1500);
    void *a = dominant_matrix(n, 1);
    double start = now();
    eliminate(n, a);
    report(start, a, (size_t)n * n);
    return 0;
}
