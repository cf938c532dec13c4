// run: apply --passes cse
// expect: fired cse 2
// expect: refused nothing-to-do
#include "../../data/check.h"

static double across(int n)
{
    for (int i = 0; i < n; i++) {
        a[i] = b[i] * c[i] + 1;
        b[i] = b[i] * c[i] - 1;
        d[i] = b[i] * c[i];
    }
    return 0;
}

static double within(int n)
{
    for (int i = 0; i < n; i++)
        a[i] = sqrt(c[i]) + 1 / sqrt(c[i]);
    return 0;
}

static double only_sometimes(int n)
{
    for (int i = 0; i < n; i++) {
        a[i] = i ? 9 / i : 0;
        b[i] = i ? 9 / i : 1;
    }
    return 0;
}

int main(void)
{
    CHECK(across);
    CHECK(within);
    CHECK(only_sometimes);
    return 0;
}
