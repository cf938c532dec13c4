/* All the time is in an inner loop, and the model refuses the loop around it. */
#include <stdio.h>
#include <time.h>

enum { ROWS = 4, LENGTH = 1 << 18 };
static double weights[LENGTH], table[ROWS * LENGTH];

static void add_to_rows(double *row, int rows, int length)
{
    for (int i = 0; i < rows; i++) {
        for (int k = 0; k < length; k++)
            row[k] += weights[k];
        row += length;
    }
}

int main(int count, char **words)
{
    weights[count] = words[0][0];
    while (clock() < CLOCKS_PER_SEC / 4)
        add_to_rows(table, ROWS, LENGTH);
    printf("%d\n", table[count] > 0);
}
