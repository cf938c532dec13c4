// run: apply --passes privatize
// expect: fired privatize 3
// expect: refused nothing-to-do
#include "../../data/check.h"

static double scalar(int n)
{
    double t;
    for (int i = 0; i < n; i++) {
        t = a[i] + 1;
        b[i] = t * t;
    }
    return 0;
}

static double by_element(int n)
{
    double t[2];
    for (int i = 0; i < n; i++) {
        t[0] = a[i];
        t[1] = b[i];
        c[i] = t[0] * t[1];
    }
    return 0;
}

static double by_loop(int n)
{
    double t[4];
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < 4; j++)
            t[j] = grid[i][j];
        for (int k = 0; k < 4; k++)
            a[i] += t[k];
    }
    return 0;
}

static double partly(int n)
{
    double t[4] = {1, 2, 3, 4};
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < 3; j++)
            t[j] = grid[i][j];
        for (int k = 0; k < 4; k++)
            a[i] += t[k];
    }
    return 0;
}

static double sometimes(int n)
{
    double t = 0;
    for (int i = 0; i < n; i++) {
        if (a[i] > 0)
            t = a[i];
        b[i] = t;
    }
    return 0;
}

int main(void)
{
    CHECK(scalar);
    CHECK(by_element);
    CHECK(by_loop);
    CHECK(partly);
    CHECK(sometimes);
    return 0;
}
