// run: apply --passes 'unroll-jam(height=2)'
// expect: fired unroll-jam 5
// expect: lacks b[0][j - 1]
// expect: remark on a skew
// expect: refused dependence
// run: apply --passes 'unroll-jam(factor=3,finish=true),scalar-replace,vectorize'
// expect: fired unroll-jam
#include "../../data/sizes.h"

static double two_sums(MATRICES)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            c[0][i] += a[i][j] * 3;
            b[0][j] += a[i][j] * 5;
        }
    return 0;
}

static double column_filter(MATRICES)
{
    for (int i = 1; i < n; i++)
        for (int j = 0; j < n; j++) {
            c[i][j] = a[i][j] + b[0][j] / 2;
            b[0][j] = c[i][j];
        }
    return 0;
}

static double triangular_solve(MATRICES)
{
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < i; j++)
            c[0][i] -= a[i][j] * c[0][j];
        c[0][i] /= a[i][i];
    }
    return 0;
}

static double backward_upper(MATRICES)
{
    for (int i = n - 1; i >= 0; i--)
        for (int j = i; j < n; j++)
            c[0][i] += a[i][j];
    return 0;
}

static double in_place_sweeps(MATRICES)
{
    for (int t = 0; t < 5; t++)
        for (int i = 1; i < n - 1; i++)
            for (int j = 1; j < n - 1; j++)
                a[i][j] = (a[i - 1][j + 1] + a[i][j - 1] + a[i][j + 1] + a[i + 1][j - 1]) / 4;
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
    CHECK(two_sums);
    CHECK(column_filter);
    CHECK(triangular_solve);
    CHECK(backward_upper);
    CHECK(in_place_sweeps);
    CHECK(running_value);
    return 0;
}
