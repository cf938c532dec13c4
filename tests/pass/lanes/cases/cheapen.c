// run: apply --passes cheapen --fast-math
// expect: fired cheapen 1
// expect: lacks pow(b[i], 5
// expect: contains pow(b[i], 2.5)
// expect: contains / b[i]
// expect: contains i / 2
// expect: refused nothing-to-do
// run: apply --passes cheapen --reassociate
// expect: refused rounding
// expect: unchanged
// tolerance: 1e-13
#include <math.h>
#include <stdio.h>

static void scale(int n, double h, const double *b)
{
    for (int i = 0; i < n; i++)
        printf("%.15g %.15g\n", fabs(pow(b[i], 5.0) / h) + i / 2, fabs(pow(b[i], 2.5) / 7 / b[i]));
}

int main(void)
{
    const double values[] = {0.3, -1.7, 0, INFINITY, NAN}, steps[] = {0.1, 0, INFINITY};
    for (int k = 0; k < 3; k++)
        scale(5, steps[k], values);
    return 0;
}
