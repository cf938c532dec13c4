// A program of C and C++ files gives one set of flags to both.
// run: apply --passes interchange --flags -std=c++17
// expect: fired interchange
#include <stdio.h>
static double a[9][9];
int main(void)
{
    for (int j = 0; j < 9; j++)
        for (int i = 0; i < 9; i++)
            a[i][j] = i - 2 * j;
    printf("%g\n", a[3][5]);
}
