#include "sweep.hpp"

static double grid[side][side];

double step(int n)
{
    sweep(grid, n);
    return grid[n - 1][3];
}
