// The callee reads the shared counter.
// flags: -fopenmp-simd
// run: apply --passes vectorize
// expect: refused dependence
#include <stdio.h>
int k;
double a[100][4];
static double g(double x) { return x * k; }
int main(void)
{
    for (int i = 0; i < 100; i++)
        for (k = 0; k < 4; k++)
            a[i][k] = g(i);
    printf("%g\n", a[50][2]);
}
