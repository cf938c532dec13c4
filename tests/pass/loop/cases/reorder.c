// run: apply --passes reorder
// expect: fired reorder 2
// expect: refused nothing-to-do
#include "../../data/check.h"

static double reads_behind(int n)
{
    for (int i = 1; i < n; i++) {
        a[i] = b[i - 1] + c[i];
        b[i] = b[i + 1] - d[i];
    }
    return 0;
}

static double with_local(int n)
{
    for (int i = 1; i < n; i++) {
        double t = c[i] * 2;
        a[i] *= t;
        b[i] += a[i + 1];
    }
    return 0;
}

static double cycle(int n)
{
    for (int i = 1; i < n; i++) {
        a[i] = b[i - 1] + c[i];
        b[i] = a[i] * 2;
    }
    return 0;
}

int main(void)
{
    CHECK(reads_behind);
    CHECK(with_local);
    CHECK(cycle);
    return 0;
}
