// run: apply --passes hoist
// expect: fired hoist 3
// expect: refused nothing-to-do
#include "../../data/check.h"

static double harmless(int n)
{
    double x = n + 4;
    for (int i = 0; i < n; i++)
        if (b[i] > 0)
            a[i] = b[i] * (x + 1);
    return 0;
}

static double guarded_division(int n)
{
    double x = n - 4;
    for (int i = 0; i < n; i++)
        if (x != 0)
            a[i] = b[i] * (1 / x);
    return 0;
}

static double divides(int n)
{
    int i;
    for (i = 0; i < n; i++)
        keys[i] += 100 / n;
    return i;
}

static double loads(int n)
{
    for (int i = 0; i < n; i++)
        a[i] += b[n - 1] * c[0];
    return 0;
}

static double may_trap(int n)
{
    int zero = n > 100;
    for (int i = 0; i < n; i++)
        if (zero)
            keys[i] = 7 / zero;
    return 0;
}

static double changes(int n)
{
    for (int i = 0; i < n; i++)
        a[i] = a[2] * 3;
    return 0;
}

int main(void)
{
    CHECK(harmless);
    CHECK(guarded_division);
    CHECK(divides);
    CHECK(loads);
    CHECK(may_trap);
    CHECK(changes);
    return 0;
}
