// run: apply --passes 'strip-mine(size=4)'
// flags: -fsanitize=undefined -fno-sanitize-recover=all
// expect: fired strip-mine 3
// expect: refused jump
#include "../../data/check.h"

#define STOP_IF(test)                                                                              \
    ({                                                                                             \
        if (test)                                                                                  \
            break;                                                                                 \
        0;                                                                                         \
    })

static double upward(int n)
{
    int i;
    for (i = 1; i < n; i++)
        a[i] += a[i - 1];
    return i;
}

static double downward(int n)
{
    size_t i;
    for (i = n + 5; i >= 2; i -= 2)
        a[i] += a[i + 2];
    return i;
}

static double near_the_top(int n)
{
    long sum = 0;
    for (int i = INT_MAX - n - 3; i < INT_MAX; i++)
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

static double leaves_unseen(int n)
{
    for (int i = 0; i < n; i++)
        a[i] = STOP_IF(b[i] > 2);
    return 0;
}

int main(void)
{
    CHECK(upward);
    CHECK(downward);
    CHECK(near_the_top);
    CHECK(leaves);
    CHECK(leaves_unseen);
    return 0;
}
