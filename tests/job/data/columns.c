/* Walks a matrix against its layout, many times slower than need be. */
#include <stdio.h>
#include <time.h>

#define N 1024

static int cells[N][N];

static void add_index(int round)
{
    for (int j = 0; j < N; j++)
        for (int i = 0; i < N; i++)
            cells[i][j] += i + j + round; /* <b>marked</b> & kept */
}

int main(void)
{
    clock_t start = clock();
    for (int round = 0; round < 30; round++) {
        add_index(round);
        fflush(stdout);
    }
    printf("corner %d after %ld ticks\n", cells[N - 1][N - 2], (long)(clock() - start));
    return 0;
}
