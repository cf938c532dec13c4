// No declaration may stand between the two loops of `ordered(2)`, not even for a tile's bound.
// run: apply --threads 2 --passes 'tile(size=4),doacross(size=2,loop=i)'
// expect: fired doacross
// expect: contains ordered(2)
#include <stdio.h>

static double a[20][20];

static void sweep(int n)
{
    for (int i = 1; i < n; i++)
        for (int j = 1; j < n; j++)
            a[i][j] = a[i - 1][j] * 0.5 + a[i][j - 1] + i;
}

int main(void)
{
    for (int n = 0; n <= 10; n++) {
        sweep(n);
        printf("%g %g\n", a[n / 2][n / 3], a[9][9]);
    }
}
