// The name of a type has another meaning in the caller.
// run: apply --passes inline
// expect: refused output-name
// expect: unchanged
#include <stdio.h>
static void g(double *a, int i)
{
    enum { K = 2 };
    a[i] += K;
}
typedef int T;
static void h(double *a, int i)
{
    T v = a[i] + 0.5;
    a[i] = v;
}
enum { K = 5 };
double x[4];
int main(void)
{
    typedef double T;
    for (int i = 0; i < 4; i++) {
        g(x, i);
        h(x, i);
    }
    printf("%g\n", x[0]);
}
