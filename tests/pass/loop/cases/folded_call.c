// The compiler would round a constant call otherwise than the library.
// run: apply --passes peel
// expect: refused not-applicable
#include <math.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    double a[8];
    int n = 7 + argc;
    for (int i = 3; i < n; i++)
        a[i] = cbrt(i * 0.1);
    for (int i = 3; i < n; i++)
        printf("%a\n", a[i]);
}
