// Clang starts each partial minimum at DBL_MAX, which is less than infinity.
// flags: -fopenmp-simd
// run: apply --passes vectorize
// expect: fired vectorize
#include <math.h>
#include <stdio.h>
double d[100];
int main(void)
{
    for (int i = 0; i < 100; i++)
        d[i] = INFINITY;
    double m = INFINITY;
    for (int i = 0; i < 100; i++)
        if (d[i] < m)
            m = d[i];
    printf("%g\n", m);
}
