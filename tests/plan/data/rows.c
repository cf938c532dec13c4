/* All the time is in an inner loop that the model refuses, as it does the loop around it. */
#include <stdio.h>
#include <time.h>

enum { ROWS = 32, LENGTH = 1 << 20 };
static double weights[LENGTH], sums[ROWS];

static void sum_rows(int rows, int length)
{
    double sum;
    for (int i = 0; i < rows; i++) {
        sum = 0;
        for (int k = 0; k < length; k++) {
            if (k == i)
                continue;
            sum += weights[k] / (i + 1.5);
        }
        sums[i] = sum;
    }
}

int main(void)
{
    while (clock() < CLOCKS_PER_SEC / 4)
        sum_rows(ROWS, LENGTH);
    printf("%g\n", sums[1]);
}
