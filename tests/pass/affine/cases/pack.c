// run: apply --passes pack
// expect: fired pack 2
// expect: contains b_packed
// expect: refused nothing-to-pack
// run: apply --passes 'expand,distribute,tile(size=8),pack(variable=b,loop=i)'
// expect: fired pack
#include "sizes.h"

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
    CHECK(running_value);
    return 0;
}
