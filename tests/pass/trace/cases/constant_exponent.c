// The compiler would expand a constant power, and round otherwise.
// run: apply --passes version-trips
// expect: refused not-applicable
#include <math.h>
#include <stdio.h>

void moments(int n, int m, const double *restrict x, double *restrict y)
{
    for (int i = 0; i < n; i++)
        for (int k = 0; k < m; k++)
            y[3 * i + k] = pow(x[i], k);
}

int main(void)
{
    static double x[5000], y[15000];
    volatile int m = 3;
    for (int i = 0; i < 5000; i++)
        x[i] = 1 + 0.137 * i;
    moments(5000, m, x, y);
    for (int i = 0; i < 5000; i++)
        printf("%a\n", y[3 * i + 2]);
    return 0;
}
