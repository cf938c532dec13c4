/* planted: libm */
#include <math.h>
#include <stdio.h>

enum { N = 1000 };
static double energy[N], weight[N];

int main(void)
{
    for (int i = 0; i < N; i++)
        energy[i] = 0.003 * i;
    for (int step = 1; step < 30000; step++)
        for (int i = 0; i < N; i++)
            weight[i] += exp(-energy[i] * 1e-4 * step) * cos(energy[i] + step);
    printf("%g\n", weight[17]);
}
