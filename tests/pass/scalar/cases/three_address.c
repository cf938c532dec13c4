// run: apply --passes three-address
// expect: fired three-address 1
// expect: refused nothing-to-do
#include "../../data/check.h"

static double long_sum(int n)
{
    for (int i = 0; i < n; i++) {
        a[i] += (b[i] + 1) * c[i] - (float)(d[i] / 3);
        keys[i] = i ? 9 / i + 1 : 0;
    }
    return 0;
}

static double short_sum(int n)
{
    for (int i = 0; i < n; i++)
        a[i] = b[i] + c[i];
    return 0;
}

int main(void)
{
    CHECK(long_sum);
    CHECK(short_sum);
    return 0;
}
