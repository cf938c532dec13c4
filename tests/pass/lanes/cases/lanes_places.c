// The lanes share an element's value, but its address stays that of the element.
// run: apply --passes 'split-lanes(width=4)'
// expect: fired split-lanes 1
// expect: contains shared_c
#include "../../data/check.h"

static double value_and_place(int n)
{
    for (int i = 0; i < n; i++)
        if (keys[i] > 5)
            b[i] = exp(a[i] / 3) * (&c[2])[i] * c[2];
    return 0;
}

int main(void)
{
    CHECK(value_and_place);
    return 0;
}
