// run: apply --passes recurrence
// expect: fired recurrence 2
// expect: refused nothing-to-do
#include "../../data/check.h"

static double forward(int n)
{
    int i;
    for (i = 1; i < n; i++)
        a[i] = b[i] - c[i] * a[i - 1];
    return i;
}

static double backward(int n)
{
    for (int i = n - 2; i >= 0; i--) {
        d[i] = a[i + 1];
        a[i] += a[1 + i] * b[i];
        c[i] = a[i + 1];
    }
    return 0;
}

static double overwritten(int n)
{
    for (int i = 1; i < n; i++) {
        a[i] = a[i - 1] + 1;
        a[4] = 0;
    }
    return 0;
}

static double cleared(int n)
{
    for (int i = 1; i < n; i++) {
        b[i] = a[i - 1];
        a[i - 1] = 0;
        a[i] = b[i] + 1;
    }
    return 0;
}

int main(void)
{
    CHECK(forward);
    CHECK(backward);
    CHECK(overwritten);
    CHECK(cleared);
    return 0;
}
