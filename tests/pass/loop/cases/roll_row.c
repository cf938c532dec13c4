// The odd statement reads its own target under another name.
// run: apply --passes roll
// expect: refused nothing-to-do
// expect: unchanged
#include <stdio.h>

double m[4 * 9], a[9] = {1, 2, 3, 4, 5, 6, 7, 8, 9};

void fill(int n, double t)
{
    for (int i = 0; i < n; i++) {
        double *row = m + 9 * i;
        row[0] = t * a[0];
        row[1] = t * a[1];
        row[2] = t * a[2];
        row[3] = t * a[3];
        row[4] = t * a[4] + m[9 * i + 4];
        row[5] = t * a[5];
        row[6] = t * a[6];
        row[7] = t * a[7];
        row[8] = t * a[8];
    }
}

int main(void)
{
    m[13] = 100;
    fill(4, 2);
    printf("%g\n", m[13]);
    return 0;
}
