#include "grid.h"
#include <stdio.h>

static real damp(real x)
{
    return 0.5 * x;
}

static real relax(int n, real a[SIZE][SIZE], real b[SIZE][SIZE])
{
    int i, j;
    real last = 0;
    for (j = 0; j < n; j++)
        for (i = 0; i < n; i++)
            a[i][j] = blend(damp(a[i][j]), b[i][j]) + 1;
    return last;
}

int main(void)
{
    static struct Grid a = {SIZE}, b = {SIZE, {{1, 2}, {3, 4}}};
    relax(a.n, a.cells, b.cells);
    const real last = relax(a.n, a.cells, b.cells);
    printf("%g %g\n", a.cells[1][1], last);
    return 0;
}
