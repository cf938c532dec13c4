// The second band is too short for tiles, and must still follow the first.
// run: apply --passes tile
// expect: fired tile
#include <stdio.h>
double a[3][50][50], b[3][3];
void f(int n)
{
    for (int t = 0; t < 3; t++) {
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
                a[t][i][j] = t + i + j + 1;
        for (int k = 0; k < 3; k++)
            b[t][k] = a[t][40 + k][40];
    }
}
int main(void)
{
    f(50);
    printf("%g %g\n", b[0][0], b[2][2]);
}
