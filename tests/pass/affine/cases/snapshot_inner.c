// The inner counter hides the outer one, which the copy's subscript needs.
// run: apply --passes snapshot
// expect: refused no-old-values
#include <stdio.h>
double b[9][9];
int main(void)
{
    for (int i = 0; i < 81; i++) b[i / 9][i % 9] = i;
    for (int i = 0; i < 8; i++) {
        int r = i;
        for (int i = 0; i < 9; i++)
            b[r][i] = b[r + 1][i] * 2;
    }
    printf("%g\n", b[3][5]);
}
