// run: apply --passes strength-reduce
// flags: -fsanitize=undefined -fno-sanitize-recover=all
// expect: fired strength-reduce 2
// expect: refused nothing-to-do
#include "../../data/check.h"

static double strided(int n)
{
    int m = n & 3;
    for (int i = n / 2; i > 0; i -= 2)
        a[i * m] += i;
    return 0;
}

static double near_the_top(int n)
{
    int m = INT_MAX / 32;
    for (int i = 0; i < n; i++)
        keys[i] = m * i;
    return 0;
}

static double square(int n)
{
    for (int i = 0; i < n; i++)
        a[i] = i * i;
    return 0;
}

int main(void)
{
    CHECK(strided);
    CHECK(near_the_top);
    CHECK(square);
    return 0;
}
