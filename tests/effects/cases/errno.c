// A call that may set errno stays before the code that looks at it, also from inside a callee.
// run: apply --passes forward
// expect: unchanged
#include <errno.h>
#include <math.h>
#include <stdio.h>

static double root(double x)
{
    double y = sqrt(x);
    return y;
}

int main(void)
{
    double a[3] = {4, -1, 9};
    int failures = 0;
    for (int i = 0; i < 3; i++) {
        errno = 0;
        double y = root(i - 1);
        failures += errno != 0;
        a[i] = y;
    }
    printf("%d %g\n", failures, a[2]);
}
