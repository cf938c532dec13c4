// run: apply --passes fuse
// expect: fired fuse 2
// expect: refused dependence
// expect: refused bounds
#include "../../data/sizes.h"

static double two_levels(MATRICES)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            b[i][j] = a[i][j] + 1;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            c[i][j] = b[i][j] * 2;
    return 0;
}

static double needs_a_shift(MATRICES)
{
    for (int i = 0; i < n; i++)
        b[0][i] = a[0][i] + 1;
    for (int i = 0; i < n - 1; i++)
        c[0][i] = b[0][i + 1];
    return 0;
}

static double reads_the_far_end(MATRICES)
{
    for (int i = 0; i < n; i++)
        b[0][i] = a[0][i] + 1;
    for (int i = 0; i < n; i++)
        c[0][i] = b[0][n - 1 - i];
    return 0;
}

static double other_range(MATRICES)
{
    for (int i = 0; i < n; i++)
        b[0][i] = 1;
    for (int i = 0; i < n / 2; i++)
        c[0][i] = 2;
    return 0;
}

int main(void)
{
    CHECK(two_levels);
    CHECK(needs_a_shift);
    CHECK(reads_the_far_end);
    CHECK(other_range);
    return 0;
}
