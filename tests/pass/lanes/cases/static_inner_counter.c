// The callee reads the shared counter of the inner loop.
// flags: -fopenmp
// run: apply --passes 'parallelize(least-work=0)' --threads 2
// expect: refused dependence
#include <stdio.h>
static int k;
double a[100][4];
static double g(double x) { return x * k; }
int main(void)
{
    for (int i = 0; i < 100; i++)
        for (k = 0; k < 4; k++)
            a[i][k] = g(i);
    k = 0;
    printf("%g\n", a[50][2]);
}
