// run: apply --passes rename
// expect: fired rename 2
// expect: refused nothing-to-do
#include "../../data/check.h"

static double reused(int n)
{
    double t = 0;
    for (int i = 1; i < n; i++) {
        t = a[i] + b[i];
        a[i] = t + c[i - 1];
        t = c[i] * d[i];
        c[i] = t;
    }
    return t;
}

static double compound(int n)
{
    float t = 1;
    for (int i = 0; i < n; i++) {
        t *= 0.3;
        if (b[i] > 0)
            t = 2;
        a[i] = t;
        t += b[i];
    }
    return t;
}

static double sometimes(int n)
{
    double t = 0;
    for (int i = 0; i < n; i++) {
        t = a[i];
        if (b[i] > 0)
            t = 1;
        c[i] = t;
    }
    return 0;
}

int main(void)
{
    CHECK(reused);
    CHECK(compound);
    CHECK(sometimes);
    return 0;
}
