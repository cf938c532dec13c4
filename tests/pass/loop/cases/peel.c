// run: apply --passes 'peel(first=2,last=1)'
// flags: -fsanitize=undefined -fno-sanitize-recover=all
// expect: fired peel 3
// expect: refused jump
#include "../../data/check.h"

static double upward(int n)
{
    int i;
    for (i = 0; i < n; i++)
        a[i] = a[0] + b[i];
    return i;
}

static double downward(int n)
{
    unsigned i;
    for (i = n + 3; i > 1; i -= 2)
        a[i] += a[i - 1];
    return i;
}

static double near_the_top(int n)
{
    long sum = 0;
    for (int i = INT_MAX - n - 3; i < INT_MAX; i++)
        sum += i;
    return sum;
}

static double skips(int n)
{
    for (int i = 0; i < n; i++) {
        if (b[i] < 0)
            continue;
        a[i] = 0;
    }
    return 0;
}

int main(void)
{
    CHECK(upward);
    CHECK(downward);
    CHECK(near_the_top);
    CHECK(skips);
    return 0;
}
