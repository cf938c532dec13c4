// A pragma that this build skips leaves its loop free, and a build that has it keeps the old loop.
// run: apply --passes 'tile(size=4)'
// expect: fired tile 2
// expect: contains #else
// run: apply --passes 'unroll(factor=2)'
// expect: fired unroll
#include <stdio.h>

static int grid[9][9];

static void fill(int n)
{
#ifdef THREADED
#pragma omp parallel for collapse(2)
#endif
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
            grid[i][j] = i * 3 + j;
}

static void add(int n)
{
    if (n > 2)
        for (int j = 0; j < n; j++)
#ifdef THREADED
#pragma omp parallel for
#endif
            for (int i = 0; i < n; i++)
                grid[i][j] += i;
}

int main(void)
{
    fill(9);
    add(5);
    for (int i = 0; i < 81; i++)
        printf("%d\n", grid[i / 9][i % 9]);
    return 0;
}
