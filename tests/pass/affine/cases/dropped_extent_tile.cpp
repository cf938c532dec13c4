// A constant is replaced by its value everywhere but in an extent.
// run: apply --passes tile
// expect: refused declaration
#include <cstdio>
double a[9][9];
int main(void)
{
    for (int i = 1; i < 9; i++) {
        const int w = 2;
        for (int j = 1; j < 9; j++) {
            double t[w];
            t[0] = a[i - 1][j];
            t[1] = a[i][j - 1];
            a[i][j] = t[0] + t[1] + 1;
        }
    }
    printf("%g\n", a[5][2]);
}
