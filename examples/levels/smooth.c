/* Adds a weighted neighbour to each cell of a grid, walking down its columns. */
#include <stdio.h>

enum { SIZE = 512, ROUNDS = 6 };

static double in[SIZE][SIZE], out[SIZE][SIZE];

static void smooth(int n, double weight)
{
    /* tune this */
    for (int j = 1; j < n; j++)
        for (int i = 0; i < n; i++)
            out[i][j] += weight * (in[i][j - 1] + in[i][j]) / 2.0;
}

int main(void)
{
    for (int i = 0; i < SIZE; i++)
        for (int j = 0; j < SIZE; j++)
            in[i][j] = (i * 7 + j * 3) % 101;
    for (int round = 1; round <= ROUNDS; round++)
        smooth(SIZE, 1.0 / round);
    printf("%.17g %.17g\n", out[1][1], out[SIZE - 1][SIZE / 2]);
    return 0;
}
