// The macro in the function is gone where it is called.
// run: apply --passes hoist
// expect: refused output-invalid
// expect: unchanged
#include <stdio.h>
#define K 3.0
static double g(double x, double s)
{
    return x * (s * K);
}
#undef K
double a[8], b[8] = {1, 2, 3, 4, 5, 6, 7, 8};
void f(int n, double s)
{
    for (int i = 0; i < n; i++)
        a[i] = g(b[i], s);
}
int main()
{
    f(8, 2);
    printf("%g\n", a[7]);
}
