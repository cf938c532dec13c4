// run: apply --passes split
// expect: fired split 6
// expect: refused not-normal
// expect: refused nothing-to-do
#include "../../data/check.h"

static double at_a_test(int n)
{
    int i;
    for (i = 0; i < n; i++)
        if (i + 1 < 5)
            a[i] += b[i];
        else
            a[i] += c[i];
    return i;
}

static double at_a_boundary(int n)
{
    int edge = n - 1;
    for (int i = 0; i < n; i++)
        a[i] = i == edge ? 0 : b[i + 1];
    return 0;
}

static double two_tests(int n)
{
    int m = n / 2;
    for (int i = 1; i <= n; i++) {
        if (m >= i)
            a[i] = 1;
        if (i < m)
            b[i] = 2;
    }
    return 0;
}

static double unsigned_test(int n)
{
    size_t m = n + 3;
    for (size_t i = 0; i < 9; i++)
        a[i] = i > m ? 1 : 2;
    return 0;
}

static double over_an_element(int n)
{
    for (int i = 0; i < n; i++)
        a[i] = a[4] + b[i];
    return 0;
}

static double crossing(int n)
{
    for (int i = 0; i < n; i++)
        a[i] = a[n - i - 1] + b[i];
    return 0;
}

static double downward(int n)
{
    for (int i = n; i > 0; i--)
        a[i] = i < 4;
    return 0;
}

static double uniform(int n)
{
    for (int i = 0; i < n; i++)
        a[i] = b[i];
    return 0;
}

int main(void)
{
    CHECK(at_a_test);
    CHECK(at_a_boundary);
    CHECK(two_tests);
    CHECK(unsigned_test);
    CHECK(over_an_element);
    CHECK(crossing);
    CHECK(downward);
    CHECK(uniform);
    return 0;
}
