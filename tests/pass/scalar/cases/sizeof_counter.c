// sizeof names a counter, so it stays in its loop.
// run: apply --passes hoist
// expect: refused counter-changes
// expect: unchanged
#include <stdio.h>
double a[8][8];
void f(int n, double s)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            a[i][j] = j + s * s / sizeof(a[i][j]);
}
int main()
{
    f(8, 2);
    printf("%g\n", a[7][7]);
}
