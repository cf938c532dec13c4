// run: apply --passes reverse
// expect: fired reverse 3
// expect: refused dependence
#include "../../data/check.h"

static double upward(int n)
{
    int i;
    for (i = 0; i < n; i += 2)
        a[i] = b[i] + i;
    return i;
}

static double unsigned_upward(int n)
{
    unsigned count = n + 3;
    for (unsigned i = 0; i < count; i++)
        a[i] = b[i] + i;
    return 0;
}

static double downward(int n)
{
    for (int i = n; i >= 1; i--)
        a[i] = b[i] + i;
    return 0;
}

static double recurs(int n)
{
    for (int i = 1; i < n; i++)
        a[i] = a[i - 1] + b[i];
    return 0;
}

int main(void)
{
    CHECK(upward);
    CHECK(unsigned_upward);
    CHECK(downward);
    CHECK(recurs);
    return 0;
}
