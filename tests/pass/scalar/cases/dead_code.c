// run: apply --passes dead-code
// expect: fired dead-code 3
// expect: lacks 12345
// expect: lacks 54321
#include "../../data/check.h"

static double overwritten(int n)
{
    double t, u;
    for (int i = 0; i < n; i++) {
        u = a[i] * 12345;
        t = u + 1;
        t = b[i];
        c[i] = t;
    }
    return 0;
}

static double never(int n)
{
    if (1 > 2)
        a[0] = 54321;
    else
        a[0] = n;
    return 0;
}

static double next_iteration(int n)
{
    double t = 0;
    for (int i = 0; i < n; i++) {
        a[i] = t;
        t = b[i];
    }
    return 0;
}

static double by_break(int n)
{
    double t = 0;
    for (int i = 0; i < n; i++) {
        t = b[i];
        if (t > 1)
            break;
        t = 3;
    }
    return t;
}

static double by_switch(int n)
{
    double t = 1;
    switch (n) {
    case 1:
        t = 2;
    case 2:
        a[0] = t;
        t = 5;
        break;
    default:
        t = 7;
    }
    return t;
}

static double by_goto(int n)
{
    double t = 1;
    int i = 0;
again:
    a[i] = t;
    t = b[i];
    if (++i < n)
        goto again;
    return 0;
}

static double as_extent(int n)
{
    int m = 2;
    m = n + 5;
    double t[m];
    return sizeof t;
}

static double as_first_extent(int n)
{
    int m = n + 5;
    double t[m];
    m = 0;
    return sizeof t;
}

int main(void)
{
    CHECK(overwritten);
    CHECK(never);
    CHECK(next_iteration);
    CHECK(by_break);
    CHECK(by_switch);
    CHECK(by_goto);
    CHECK(as_extent);
    CHECK(as_first_extent);
    return 0;
}
