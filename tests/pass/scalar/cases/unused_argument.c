// The call names j, though the function ignores it.
// run: apply --passes hoist
// expect: refused nothing-to-do
// expect: unchanged
#include <stdio.h>
double a[4][4], w[4] = {1, 2, 3, 4};
static double weight(int i, int j)
{
    return w[i];
}
void f(int n, double s)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            a[i][j] = weight(i, j) * s + j;
}
int main()
{
    f(4, 2);
    printf("%g\n", a[3][3]);
}
