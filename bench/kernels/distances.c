/* The Euclidean distance between every pair of points. */
#include "kernel.h"

#include <math.h>

static void measure(int n, int dimensions, double point[n][dimensions], double distance[n][n])
{
    for (int p = 0; p < n; p++)
        for (int q = 0; q < n; q++) {
            double square = 0;
            for (int d = 0; d < dimensions; d++) {
                double gap = point[p][d] - point[q][d];
                square += gap * gap;
            }
            distance[p][q] = sqrt(square);
        }
}

int main(int argc, char **argv)
{
    int n = size_from(argc, argv, 1800);
    int dimensions = n / 8;
    void *point = noise((size_t)n * dimensions, 1), *distance = zeroes((size_t)n * n);
    double start = now();
    measure(n, dimensions, point, distance);
    report(start, distance, (size_t)n * n);
    return 0;
}
