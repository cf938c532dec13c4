// The callee reads the shared t, not the lane's.
// flags: -fopenmp-simd
// run: apply --passes vectorize
// expect: refused dependence
#include <stdio.h>
static double t, a[100];
static double scaled(double x) { return x * t; }
int main(void)
{
    for (int i = 0; i < 100; i++) {
        t = i + 1;
        a[i] = scaled(2);
    }
    t = 0;
    printf("%g\n", a[50]);
}
