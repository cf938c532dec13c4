// run: apply --passes skew
// expect: fired skew 2
// run: apply --passes 'skew(wavefront=true),vectorize'
// expect: fired skew 1
// expect: fired vectorize
// expect: refused dependence
#include "../../data/sizes.h"

static double prefix_table(MATRICES)
{
    for (int i = 1; i < n; i++)
        for (int j = 1; j < n - 1; j++)
            a[i][j] = (a[i - 1][j + 1] + a[i][j - 1]) / 2;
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
    CHECK(prefix_table);
    CHECK(running_value);
    return 0;
}
