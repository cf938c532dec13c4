// An inner counter or a scratch array stays if the loop's header or later code reads it.
// run: apply --passes 'split-lanes(width=4)'
// expect: unchanged
// expect: refused bounds-change
// run: apply --passes split-scratch
// expect: fired split-scratch 1
// run: apply --passes 'inline,split-lanes(width=4)'
// expect: fired inline
#include "../../data/check.h"

static double counter_is_limit(int n)
{
    int k = n;
    for (int i = 0; i < k; i++) {
        double near[4];
        for (k = 0; k < 4; k++)
            near[k] = a[i + k] / 3;
        b[i] = exp(near[0] + near[3]);
    }
    return 0;
}

static double element_is_limit(int n)
{
    int limit[1] = {50};
    for (int i = 0; i < limit[0]; i++) {
        double half[1];
        limit[0] = n;
        half[0] = a[i] / 2;
        b[i] = exp(half[0] / 3);
    }
    return 0;
}

static int last_counter(int n)
{
    int k = -1;
    for (int i = 0; i < n; i++) {
        double s = 0;
        for (k = 0; k < 3; k++)
            s += a[i + k] / 3;
        b[i] = exp(s);
    }
    return k;
}

static double inlined_counter(int n)
{
    int sum = 0;
    for (int round = 0; round < 2; round++)
        sum += last_counter(n);
    return sum;
}

int main(void)
{
    CHECK(counter_is_limit);
    CHECK(element_is_limit);
    CHECK(inlined_counter);
    return 0;
}
