// A pragma in a skipped branch belongs to the code there; one before the #if binds in any branch.
// run: apply --passes 'tile(size=4)'
// expect: fired tile 2
// expect: refused directed
#include <stdio.h>

static int grid[9][9];

static void fill(int n)
{
#ifdef THREADED
#pragma omp parallel for
    for (int i = 0; i < n * n; i++)
        grid[i / n][i % n] = i / n * 3 + i % n;
#else
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
            grid[i][j] = i * 3 + j;
#endif
}

static void add(int n)
{
#if defined(OFFLOADED)
#if OFFLOADED > 1
#pragma omp target
#endif
    grid[0][0] = n;
#elif defined(THREADED)
#pragma omp single
    grid[0][0] = n;
#elif !defined(NEVER)
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
            grid[i][j] += i;
#endif
}

static void sum_rows(int n)
{
#pragma omp parallel for
#ifdef BACKWARD
    for (int i = n - 1; i >= 0; i--)
        grid[i][0] = 0;
#else
    for (int i = 0; i < n; i++)
        for (int j = 1; j < n; j++)
            grid[i][j] += grid[i][j - 1];
#endif
}

int main(void)
{
    fill(9);
    add(5);
    sum_rows(9);
    for (int i = 0; i < 81; i++)
        printf("%d\n", grid[i / 9][i % 9]);
    return 0;
}
