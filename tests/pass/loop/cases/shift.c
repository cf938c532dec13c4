// run: apply --passes 'shift(by=3)'
// flags: -fsanitize=undefined -fno-sanitize-recover=all
// expect: fired shift 3
// expect: refused jump
// run: apply --passes 'shift(by=-2)'
// expect: fired shift 3
#include "../../data/check.h"

static double upward(int n)
{
    int i;
    for (i = 0; i < n; i++)
        a[i + 3] = a[i] + i;
    return i;
}

static double unsigned_downward(int n)
{
    unsigned i;
    for (i = n + 5; i > 2; i--)
        a[i] += a[i + 1];
    return i;
}

static double near_the_top(int n)
{
    long sum = 0;
    for (int i = INT_MAX - 40; i < INT_MAX - 33 + n; i++)
        sum += i;
    return sum;
}

static double leaves(int n)
{
    for (int i = 0; i < n; i++)
        if (b[i] > 2)
            return i;
    return -1;
}

int main(void)
{
    CHECK(upward);
    CHECK(unsigned_downward);
    CHECK(near_the_top);
    CHECK(leaves);
    return 0;
}
