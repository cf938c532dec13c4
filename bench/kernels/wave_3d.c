/* The wave equation in a cube, as leapfrog steps of velocity and displacement. */
#include "kernel.h"

static void propagate(int n, int steps, double c, double u[n][n][n], double v[n][n][n])
{
    for (int step = 0; step < steps; step++) {
        for (int z = 1; z < n - 1; z++)
            for (int y = 1; y < n - 1; y++)
                for (int x = 1; x < n - 1; x++)
                    v[z][y][x] +=
                        c * (u[z - 1][y][x] + u[z + 1][y][x] + u[z][y - 1][x] + u[z][y + 1][x] +
                             u[z][y][x - 1] + u[z][y][x + 1] - 6 * u[z][y][x]);
        for (int z = 1; z < n - 1; z++)
            for (int y = 1; y < n - 1; y++)
                for (int x = 1; x < n - 1; x++)
                    u[z][y][x] += v[z][y][x];
    }
}

int main(int argc, char **argv)
{
    int n = size_from(argc, argv, 160);
    size_t count = (size_t)n * n * n;
    void *u = noise(count, 1), *v = zeroes(count);
    double start = now();
    propagate(n, 80, 0.1, u, v);
    report(start, u, count);
    return 0;
}
