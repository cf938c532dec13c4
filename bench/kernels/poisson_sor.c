/* Poisson's equation on a square, by successive over-relaxation in place. */
#include "kernel.h"

static void relax(int n, int sweeps, double omega, double u[n][n], double f[n][n])
{
    for (int sweep = 0; sweep < sweeps; sweep++)
        for (int y = 1; y < n - 1; y++)
            for (int x = 1; x < n - 1; x++) {
                double mean =
                    0.25 * (u[y - 1][x] + u[y + 1][x] + u[y][x - 1] + u[y][x + 1] + f[y][x]);
                u[y][x] += omega * (mean - u[y][x]);
            }
}

int main(int argc, char **argv)
{
    int n = size_from(argc, argv, 1200);
    void *u = zeroes((size_t)n * n), *f = noise((size_t)n * n, 1);
    double start = now();
    relax(n, 60, 1.5, u, f);
    report(start, u, (size_t)n * n);
    return 0;
}
