// run: apply --passes 'parallelize(least-work=0)'
// expect: fired parallelize 4
// expect: refused dependence
// expect: contains schedule(
// run: apply --passes parallelize
// expect: contains if (
#include "../../data/check.h"

static double rectangle(int n)
{
    int i, j;
    double t;
    for (i = 0; i < n; i++)
        for (j = 0; j < n; j++) {
            t = a[i] + b[j];
            grid[i][j] = t * t;
        }
    return i;
}

static double triangle(int n)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j <= i; j++)
            grid[i][j] *= 2;
    return 0;
}

static double inner_only(int n)
{
    for (int i = 1; i < n; i++)
        for (int j = 0; j < n; j++)
            grid[i][j] += grid[i - 1][j];
    return 0;
}

static double counts(int n)
{
    long count = 0;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            count += keys[i] * j;
    return count;
}

static double last_value(int n)
{
    double t = 0;
    for (int i = 0; i < n; i++) {
        t = a[i];
        b[i] = t;
    }
    return t;
}

int main(void)
{
    CHECK(rectangle);
    CHECK(triangle);
    CHECK(inner_only);
    CHECK(counts);
    CHECK(last_value);
    return 0;
}
