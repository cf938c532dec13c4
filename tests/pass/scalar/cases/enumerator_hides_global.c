// An enumerator hides the global of a function that could be seen through.
// run: apply --passes hoist
// expect: unchanged
// run: apply --passes inline
// expect: refused output-name
// expect: unchanged
#include <stdio.h>
double scale = 3, a[8], b[8] = {1, 2, 3, 4, 5, 6, 7, 8};
static double g(double x)
{
    return x * (scale * scale);
}
void f(int n)
{
    enum { scale = 10 };
    for (int i = 0; i < n; i++)
        a[i] = g(b[i]);
}
int main()
{
    f(8);
    printf("%g\n", a[7]);
}
