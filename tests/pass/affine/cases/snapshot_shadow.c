// A local hides the counter, which the copy's subscript needs.
// run: apply --passes snapshot
// expect: refused no-old-values
#include <stdio.h>
double b[9][9];
int main(void)
{
    for (int i = 0; i < 81; i++) b[i / 9][i % 9] = i;
    for (int i = 0; i < 8; i++) {
        int r = i + 1;
        for (int j = 0; j < 9; j++) {
            double i = 0.5;
            b[r - 1][j] = b[r][j] * i;
        }
    }
    printf("%g\n", b[3][3]);
}
