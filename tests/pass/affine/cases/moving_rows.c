// The nest sets row pointers after a guard would have tested them.
// run: apply --passes unroll-jam
// expect: refused moving-pointer
#include <stdio.h>
void f(int n, int m, double **p)
{
    for (int i = 1; i < n; i++) {
        p[i] = p[0];
        for (int j = 0; j < m - 1; j++)
            p[i][j] = p[i][j + 1] + i;
    }
}
double d[6][8];
int main(void)
{
    double *p[6];
    for (int i = 0; i < 6; i++) {
        p[i] = d[i];
        for (int j = 0; j < 8; j++)
            d[i][j] = j * j;
    }
    f(6, 8, p);
    printf("%g %g %g\n", d[0][0], d[0][1], d[0][4]);
}
