/* Sweeps a grid across its storage order: `columns STEPS SIZE`. It prints a sum, and its time. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double grid[1024][1024];

void sweep(int steps, int n)
{
    for (int t = 0; t < steps; t++)
        for (int j = 0; j < n; j++)
            for (int i = 0; i < n; i++)
                grid[i][j] += i + j;
}

int main(int argc, char **argv)
{
    int n = argc > 2 ? atoi(argv[2]) : 512;
    sweep(argc > 1 ? atoi(argv[1]) : 16, n);
    printf("sum %.1f\ntime %.6f s\n", grid[n - 1][3] + grid[2][n - 1], (double)clock() / CLOCKS_PER_SEC);
    return 0;
}
