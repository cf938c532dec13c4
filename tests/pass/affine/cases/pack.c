// run: apply --passes pack
// expect: fired pack 3
// expect: contains b_packed
// expect: refused nothing-to-pack
// run: apply --passes 'expand,distribute,tile(size=8),pack(variable=b,loop=i)'
// expect: fired pack
#include "../../data/sizes.h"

static double product(MATRICES)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            double sum = 0;
            for (int k = 0; k < n; k++)
                sum += a[i][k] * b[k][j];
            c[i][j] = sum;
        }
    return 0;
}

static double flattened_interior(MATRICES)
{
    const double *b_flat = b[0];
    for (int i = 0; i < n; i++)
        for (int j = 1; j < n; j++)
            for (int k = 2; k < n; k++)
                c[i][j] += b_flat[k * n + j];
    return 0;
}

static double interval_table(MATRICES)
{
    for (int i = n - 1; i >= 0; i--)
        for (int j = i + 1; j < n; j++) {
            double best = c[i][j];
            for (int k = i; k < j; k++)
                best += c[i][k] * c[k + 1][j] / 1000;
            c[i][j] = best;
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
    CHECK(product);
    CHECK(flattened_interior);
    CHECK(interval_table);
    CHECK(running_value);
    return 0;
}
