// run: apply --passes forward
// expect: fired forward 4
// expect: refused nothing-to-do
// expect: contains a[i] = a[i + 1]
#include "../../data/check.h"

static double subscript(int n)
{
    int j;
    for (int i = 0; i < n; i++) {
        j = i + 1;
        a[i] = a[j];
    }
    return 0;
}

static double rounds(int n)
{
    float t = 0;
    for (int i = 0; i < n; i++) {
        t = b[i] + c[i];
        a[i] = t * 3;
    }
    return t;
}

static double until_changed(int n)
{
    for (int i = 0; i < n; i++) {
        int k = keys[i];
        a[k] += 1;
        keys[i] = 0;
        b[k] += 1;
    }
    return 0;
}

static double narrows(int n)
{
    for (int i = 0; i < n; i++) {
        unsigned char k = i * 40;
        a[i] = k;
    }
    return 0;
}

static double overwritten(int n)
{
    for (int i = 0; i < n; i++) {
        double t = a[i];
        a[i] = b[i];
        b[i] = t;
    }
    return 0;
}

int main(void)
{
    CHECK(subscript);
    CHECK(rounds);
    CHECK(until_changed);
    CHECK(narrows);
    CHECK(overwritten);
    return 0;
}
