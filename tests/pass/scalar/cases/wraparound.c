// run: apply --passes wraparound
// expect: fired wraparound 3
// expect: refused nothing-to-do
// expect: contains b[i - 2]
#include "../../data/check.h"

static double indices(int n)
{
    int last = 40, older = 41;
    for (int i = 0; i < n; i++) {
        a[i] = b[i] + b[last] + b[older];
        older = last;
        last = i;
    }
    return 0;
}

static double values(int n)
{
    double previous = 9;
    for (int i = 0; i < n; i++) {
        double now = b[i] * c[i];
        a[i] = now + previous;
        previous = now;
    }
    return previous;
}

static double downward(int n)
{
    float above = 1;
    int i;
    for (i = n; i > 0; i -= 2) {
        a[i] = above;
        above = b[i];
    }
    return i;
}

static double overwritten(int n)
{
    double previous = 9;
    for (int i = 0; i < n; i++) {
        a[i] = previous;
        previous = b[i];
        b[i] = 0;
    }
    return 0;
}

int main(void)
{
    CHECK(indices);
    CHECK(values);
    CHECK(downward);
    CHECK(overwritten);
    return 0;
}
