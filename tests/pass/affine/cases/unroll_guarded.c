// run: apply --passes 'guard,unroll'
// expect: fired unroll 1
// run: apply --passes unroll
// expect: refused bounds-change
#include "../../data/check.h"

static void count_down(const int *count, int *cells)
{
    for (int i = 0; i < *count; i++)
        cells[i] -= 2;
}

static double bound_in_memory(int n)
{
    count_down(&n, keys);
    keys[1] = n;
    count_down(keys + 1, keys);
    return 0;
}

int main(void)
{
    CHECK(bound_in_memory);
    return 0;
}
