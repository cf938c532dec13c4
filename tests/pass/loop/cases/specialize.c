// run: apply --passes specialize
// expect: fired specialize 2
// expect: refused nothing-to-do
#include "../../data/check.h"

static double by_step(int n)
{
    int step = 1 + (n & 1);
    for (int i = 0; i < n; i += step)
        a[i] += b[i];
    return 0;
}

static double by_factor(int n)
{
    int stride = 1 + (n & 1);
    for (int i = 0; i < n; i++)
        a[i * stride] += b[i];
    return 0;
}

static double plain(int n)
{
    for (int i = 0; i < n; i++)
        a[i] += b[i];
    return 0;
}

int main(void)
{
    CHECK(by_step);
    CHECK(by_factor);
    CHECK(plain);
    return 0;
}
