#include "sizes.h"

static double grid[SIDE][SIDE];

static void sweep(int n)
{
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
            grid[i][j] += i + j;
}
