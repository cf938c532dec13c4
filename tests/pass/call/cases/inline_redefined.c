// A macro has another value in the caller.
// run: apply --passes inline
// expect: refused output-name
#include <stdio.h>
#define K 2
static void g(double *a, int i)
{
    a[i] += K;
}
#undef K
#define K 5
double x[4];
int main(void)
{
    for (int i = 0; i < 4; i++)
        g(x, i);
    printf("%g\n", x[0]);
}
