// The array is lifted above the constant that sizes it.
// run: apply --passes distribute
// expect: refused declaration
#include <stdio.h>
double a[9][9], b[9], c[9];
int main(void)
{
    for (int i = 0; i < 9; i++) {
        constexpr int w = 4;
        double t[w];
        for (int j = 0; j < w; j++)
            t[j] = i + j;
        for (int j = 0; j < w; j++)
            a[i][j] = t[j];
        b[i] = i;
    }
    printf("%g\n", a[5][2]);
}
