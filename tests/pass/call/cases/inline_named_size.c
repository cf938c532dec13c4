// run: apply --passes 'tile(size=4),name-sizes,inline'
// expect: refused scope
#include <stdio.h>

static double a[9][9];

static void add(int n)
{
    for (int i = 0; i < 9; i++)
        for (int j = 0; j < 9; j++)
            a[j][i] += i + n;
}

int main(void)
{
    for (int n = 0; n < 10; n++)
        add(n);
    printf("%g\n", a[3][5]);
    return 0;
}
