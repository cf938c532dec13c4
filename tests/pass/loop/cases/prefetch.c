// run: apply --passes 'prefetch(distance=4)'
// expect: fired prefetch 2
// expect: contains __builtin_prefetch(&a[keys[i + 4]])
// expect: refused nothing-to-do
#include "../../data/check.h"

static double gathers(int n)
{
    double sum = 0;
    for (int i = SIZE - n; i < SIZE; i++)
        sum += a[keys[i]];
    return sum;
}

static double by_column(int n)
{
    for (int i = n; i > 0; i--)
        a[i] = grid[i][3];
    return 0;
}

static double in_order(int n)
{
    for (int i = 0; i < n; i++)
        a[i] = b[i];
    return 0;
}

int main(void)
{
    CHECK(gathers);
    CHECK(by_column);
    CHECK(in_order);
    return 0;
}
