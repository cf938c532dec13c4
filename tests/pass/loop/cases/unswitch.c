// run: apply --passes unswitch
// expect: fired unswitch 3
// expect: refused nothing-to-do
#include "../../data/check.h"

static double by_flag(int n)
{
    int i;
    for (i = 0; i < n; i++) {
        if (n > 4)
            a[i] += b[i];
        else
            a[i] = n == 3 ? c[i] : d[i];
    }
    return i;
}

static double part_of_test(int n)
{
    for (int i = 0; i < n; i++)
        if (n > 7 && b[i] > 0)
            a[i] = 0;
    return 0;
}

static double behind_pointer(int n)
{
    const int *flag = n > 0 ? keys + 1 : NULL;
    for (int i = 0; i < n; i++)
        if (*flag)
            a[i] = 0;
    return 0;
}

static double changes(int n)
{
    for (int i = 0; i < n; i++)
        if (a[2] < 1)
            a[i] = 2;
    return 0;
}

int main(void)
{
    CHECK(by_flag);
    CHECK(part_of_test);
    CHECK(behind_pointer);
    CHECK(changes);
    return 0;
}
