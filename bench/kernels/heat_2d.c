/* The heat equation on a square, by explicit steps. */
#include "kernel.h"

static void diffuse(int n, int steps, double rate, double u[n][n], double next[n][n])
{
    for (int step = 0; step < steps; step++) {
        for (int y = 1; y < n - 1; y++)
            for (int x = 1; x < n - 1; x++)
                next[y][x] = u[y][x] + rate * (u[y - 1][x] + u[y + 1][x] + u[y][x - 1] +
                                               u[y][x + 1] - 4 * u[y][x]);
        for (int y = 1; y < n - 1; y++)
            for (int x = 1; x < n - 1; x++)
                u[y][x] = next[y][x];
    }
}

int main(int argc, char **argv)
{
    int n = size_from(argc, argv, 2000);
    void *u = noise((size_t)n * n, 1), *next = zeroes((size_t)n * n);
    double start = now();
    diffuse(n, 100, 0.2, u, next);
    report(start, u, (size_t)n * n);
    return 0;
}
