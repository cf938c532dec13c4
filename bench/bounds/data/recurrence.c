/* planted: dependence */
#include <stdio.h>

enum { N = 2000 };
static double samples[N];

int main(void)
{
    for (int i = 0; i < N; i++)
        samples[i] = i % 13;
    double level = 0;
    for (int pass = 0; pass < 150000; pass++)
        for (int i = 0; i < N; i++)
            level = 0.99 * level + samples[i];
    printf("%g\n", level);
}
