// A macro is defined below the caller.
// run: apply --passes inline
// expect: refused output-invalid
#include <stdio.h>
static void g(double *a, int i);
double x[4];
int main(void)
{
    for (int i = 0; i < 4; i++)
        g(x, i);
    printf("%g\n", x[0]);
}
#define K 2
static void g(double *a, int i)
{
    a[i] += K;
}
