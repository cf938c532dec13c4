/* Nests under OpenMP directives. */
#include <stdio.h>

double grid[64][64];

void shared(int n)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            grid[i][j] += i + 1;
}

int main(void)
{
    shared(64);
    printf("%g\n", grid[3][4]);
    return 0;
}
