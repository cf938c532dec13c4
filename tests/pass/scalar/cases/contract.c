// run: apply --passes contract
// expect: fired contract 1
// expect: refused nothing-to-do
#include "../../data/check.h"

static double temporary(int n)
{
    double t[SIZE];
    for (int i = 0; i < n; i++) {
        t[i] = a[i] + b[i];
        c[i] = t[i] * t[i];
    }
    return 0;
}

static double neighbour(int n)
{
    double t[SIZE] = {0};
    for (int i = 1; i < n; i++) {
        t[i] = a[i];
        c[i] = t[i - 1];
    }
    return 0;
}

static double read_later(int n)
{
    double t[SIZE] = {0};
    for (int i = 0; i < n; i++)
        t[i] = a[i];
    return t[2];
}

int main(void)
{
    CHECK(temporary);
    CHECK(neighbour);
    CHECK(read_later);
    return 0;
}
