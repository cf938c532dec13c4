// run: apply --passes propagate
// expect: fired propagate 2
// expect: contains a[i] = a[i + 2]
// expect: contains b[i + k]
#include "../../data/check.h"

static double chain(int n)
{
    int m = 1, k = m + 1;
    for (int i = 0; i < n; i++)
        a[i] = a[i + k];
    return 0;
}

static double both_ways(int n)
{
    int k;
    if (n > 3)
        k = 4;
    else
        k = 4;
    a[k] = 0;
    return 0;
}

static double one_way(int n)
{
    int k = 1;
    if (n > 3)
        k = 2;
    for (int i = 0; i < n; i++)
        a[i] = b[i + k];
    return 0;
}

static double in_a_loop(int n)
{
    int k = 1;
    for (int i = 0; i < n; i++) {
        a[i] = k;
        k = 2 + i;
    }
    return 0;
}

static double by_pointer(int n)
{
    int k = 1, *p = &k;
    *p = n;
    return k;
}

static double by_jump(int n)
{
    int k = 1;
again:
    a[k] = n;
    if (k++ < n)
        goto again;
    return 0;
}

int main(void)
{
    CHECK(chain);
    CHECK(both_ways);
    CHECK(one_way);
    CHECK(in_a_loop);
    CHECK(by_pointer);
    CHECK(by_jump);
    return 0;
}
