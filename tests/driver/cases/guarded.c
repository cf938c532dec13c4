/* An inner loop behind a run-time check keeps the nest from being reordered. */
// run: apply --passes vectorize,interchange
// expect: refused guarded
#include <stdio.h>

static void scale(int n, double *x, const double *y)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            x[j * n + i] = 2 * y[j * n + i];
}

int main(void)
{
    double x[4], y[4] = {1, 2, 3, 4};
    scale(2, x, y);
    printf("%g\n", x[3]);
    return 0;
}
