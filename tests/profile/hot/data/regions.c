#include <stdio.h>
#include <stdlib.h>

double points[4000][3], sums[4000], keys[3000];

__attribute__((noinline)) static double series(double x)
{
    double sum = 0;
    for (int k = 1; k < 400; k++)
        sum = (sum + x) / k;
    return sum;
}

void calls_helper(void)
{
    for (int i = 0; i < 100; i++)
        sums[i] = series(i);
}

void three_trips(double limit)
{
    for (int i = 0; i < 4000; i++) {
        if (sums[i] > limit)
            break;
        for (int m = 0; m < 3; m++)
            points[i][m] = (points[i][m] + 1) / limit / limit / limit / limit;
    }
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

__attribute__((noinline)) void sorts(void)
{
    qsort(keys, 3000, sizeof *keys, ascending);
    keys[0] = rand();
}

int main(int count, char **words)
{
    for (int t = 0; t < 1000; t++) {
        calls_helper();
        for (int again = 0; again < 4 * count; again++)
            three_trips(count + 1000);
        sorts();
    }
    (void)words;
    printf("%g\n", sums[9] + points[9][1]);
}
