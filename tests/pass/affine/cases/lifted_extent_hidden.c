// Once it is lifted, the array's extent names the outer w.
// run: apply --passes distribute
// expect: refused declaration
#include <stdio.h>
double a[9][64], b[9];
int w = 1;
int main(void)
{
    for (int i = 0; i < 9; i++) {
        const int w = 64;
        double t[w];
        for (int j = 0; j < w; j++)
            t[j] = i + j;
        for (int j = 0; j < w; j++)
            a[i][j] = t[w - 1 - j];
        b[i] = i;
    }
    printf("%g\n", a[5][2]);
}
