#define KERNEL "sweep.h"
#include KERNEL

double step(int n)
{
    sweep(n);
    return grid[n - 1][3];
}
