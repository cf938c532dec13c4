// Nothing that can trap is evaluated where the program skips it.
// flags: -fsanitize=undefined -fno-sanitize-recover=all
// run: apply --passes hoist
// expect: fired hoist 1
// expect: contains invariant = x / 2.0;
// run: apply --passes induction
// expect: fired induction 1
// expect: contains (long)m + 1
#include <limits.h>
#include <stdio.h>

#define STRIDE 4

void scale(int n, double *a, double x, double y, int m)
{
    for (int i = 0; i < n; i++) {
        if (a[i] > 0)
            a[i] = x / 2.0;
        if (y != 0)
            a[i] += x / y;
        if (STRIDE != 0 && a[i] > 0)
            a[i] += m / STRIDE;
    }
}

int gather(int n, double *a, int m)
{
    int k = 0;
    for (int i = 0; i < n; i++) {
        a[i] = k;
        k += m + 1;
    }
    return k;
}

int main(void)
{
    double a[3] = {1, -1, 2};
    scale(3, a, 3, 0, 9);
    printf("%g %g %g\n", a[0], a[1], a[2]);
    printf("%d %d\n", gather(0, a, INT_MAX), gather(3, a, 2));
}
