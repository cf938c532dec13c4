// run: apply --passes schedule
// expect: fired schedule
// run: apply --passes 'schedule(fuse=most)'
// expect: fired schedule
// run: apply --passes 'schedule(fuse=parallel)'
// expect: fired schedule
#include "../../data/sizes.h"

static double cleared_product(MATRICES)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            c[i][j] = 0;
            for (int k = 0; k < n; k++)
                c[i][j] += a[i][k] * b[k][j];
        }
    return 0;
}

static double two_grids(MATRICES)
{
    for (int t = 0; t < n; t++) {
        for (int i = 1; i < n - 1; i++)
            for (int j = 1; j < n - 1; j++)
                b[i][j] = (a[i - 1][j] + a[i + 1][j] + a[i][j - 1] + a[i][j + 1]) / 4;
        for (int i = 1; i < n - 1; i++)
            for (int j = 1; j < n - 1; j++)
                a[i][j] = (b[i - 1][j] + b[i + 1][j] + b[i][j - 1] + b[i][j + 1]) / 4;
    }
    return 0;
}

static double running_value(MATRICES)
{
    double h = 0;
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
            h = h / 2 + a[i][j];
    return h;
}

int main(void)
{
    CHECK(cleared_product);
    CHECK(two_grids);
    CHECK(running_value);
    return 0;
}
