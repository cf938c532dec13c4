// run: apply --passes if-convert
// expect: fired if-convert 3
// expect: refused nothing-to-do
#include "../../data/check.h"

static double same_target(int n)
{
    for (int i = 0; i < n; i++)
        if (b[i] < 0)
            a[i] += c[i];
        else if (b[i] == 0)
            a[i] = 1;
        else
            a[i] = keys[i];
    return 0;
}

static double scalar(int n)
{
    int last = -1;
    for (int i = 0; i < n; i++)
        if (b[i] < 0)
            last = i;
    return last;
}

static double changes_its_test(int n)
{
    for (int i = 0; i < n; i++)
        if (a[i] > 0) {
            a[i] = -1;
            b[i] = 2;
        } else
            c[i] = a[i];
    return 0;
}

static double one_store(int n)
{
    for (int i = 0; i < n; i++)
        if (b[i] < 0)
            a[i] = 0;
    return 0;
}

int main(void)
{
    CHECK(same_target);
    CHECK(scalar);
    CHECK(changes_its_test);
    CHECK(one_store);
    return 0;
}
