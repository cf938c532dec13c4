// The second band has only loops of size 0, and must still follow the first.
// run: apply --passes 'tile(size=0:32)'
// expect: fired tile
#include <stdio.h>
double a[3][50][50], b[3];
void f(int n)
{
    for (int t = 0; t < 3; t++) {
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
                a[t][i][j] = t + i + j + 1;
        for (int k = 0; k < n; k++)
            b[t] += a[t][k][k];
    }
}
int main(void)
{
    f(50);
    printf("%g %g\n", b[0], b[2]);
}
