// run: apply --passes 'mask(size=4)'
// expect: fired mask 3
// expect: refused dependence
// expect: refused nothing-to-do
#include "../../data/check.h"

static double one_way(int n)
{
    int i;
    for (i = 0; i < n; i++)
        if (b[i] > 0)
            a[i] += b[i] * c[i] + i;
    return i;
}

static double through_scalar(int n)
{
    double t;
    for (int i = 1; i <= n; i++) {
        if (a[i] > b[i]) {
            t = a[i] - b[i] * d[i];
            c[i] += t;
            a[i] = t;
        } else if (b[i] > 1)
            d[i] = 2 * (d[i] + 1);
    }
    return 0;
}

static double out_of_bounds(int n)
{
    for (int i = 0; i < n; i++)
        if (keys[i] < 2)
            a[i] = b[keys[i] * 50] * 2;
    return 0;
}

static double stores_its_operand(int n)
{
    for (int i = 0; i < n; i++)
        if (b[i] > 0) {
            a[i] = b[i] * 2;
            c[i] = a[i] * 2;
        }
    return 0;
}

static double recurs(int n)
{
    for (int i = 1; i < n; i++)
        if (b[i] > 0)
            a[i] = a[i - 1] * 2;
    return 0;
}

static double copies(int n)
{
    for (int i = 0; i < n; i++)
        if (b[i] > 0)
            a[i] = b[i];
    return 0;
}

int main(void)
{
    CHECK(one_way);
    CHECK(through_scalar);
    CHECK(out_of_bounds);
    CHECK(stores_its_operand);
    CHECK(recurs);
    CHECK(copies);
    return 0;
}
