// run: apply --passes collapse
// expect: fired collapse 2
// expect: contains a[(int)ij]
// expect: refused not-rectangular
// expect: refused live-out
// expect: refused too-shallow
#include "../../data/check.h"

static double flat(int n)
{
    int m = n / 8;
    for (int i = 0; i < n / 2; i++)
        for (int j = 0; j < m; j++)
            a[i * m + j] += 1;
    return 0;
}

static double both_counters(int n)
{
    for (int i = n; i > 0; i -= 2)
        for (int j = 1; j <= n; j++)
            grid[i][j] += grid[i + 2][j - 1];
    return 0;
}

static double triangle(int n)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < i; j++)
            grid[i][j] = 0;
    return 0;
}

static double counter_is_read(int n)
{
    int j = 0;
    for (int i = 0; i < n; i++)
        for (j = 0; j < n; j++)
            grid[i][j] = 0;
    return j;
}

static double single(int n)
{
    for (int i = 0; i < n; i++)
        a[i] = 0;
    return 0;
}

int main(void)
{
    CHECK(flat);
    CHECK(both_counters);
    CHECK(triangle);
    CHECK(counter_is_read);
    CHECK(single);
    return 0;
}
