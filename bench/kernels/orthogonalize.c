/* Makes the columns of Q orthonormal: each loses its projections on those before it. */
#include "kernel.h"

#include <math.h>

static void orthogonalize(int n, double q[n][n])
{
    for (int column = 0; column < n; column++) {
        for (int earlier = 0; earlier < column; earlier++) {
            double projection = 0;
            for (int i = 0; i < n; i++)
                projection += q[i][earlier] * q[i][column];
            for (int i = 0; i < n; i++)
                q[i][column] -= projection * q[i][earlier];
        }
        double square = 0;
        for (int i = 0; i < n; i++)
            square += q[i][column] * q[i][column];
        for (int i = 0; i < n; i++)
            q[i][column] /= sqrt(square);
    }
}

int main(int argc, char **argv)
{
    int n = size_from(argc, argv, 700);
    void *q = dominant_matrix(n, 1);
    double start = now();
    orthogonalize(n, q);
    report(start, q, (size_t)n * n);
    return 0;
}
