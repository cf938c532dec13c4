// Each call evaluates the extents of the callee's parameters, side effects included.
// run: apply --passes inline,distribute,hoist
// expect: remark the extent of a parameter may have side effects
// expect: unchanged
#include <stdio.h>

static int count = 1;
static double a[9], b[9];

static void steps(double v[++count]) { (void)v; }
static int next(void) { return ++count; }
static double calls(double v[next()]) { return v[0]; }

int main(void)
{
    for (int i = 0; i < 9; i++) {
        steps(b);
        a[i] = count * 2;
    }
    for (int i = 0; i < 9; i++) {
        a[i] += count * 2;
        a[i] += calls(b);
    }
    printf("%g\n", a[8]);
}
