/* planted: memory main stream */
#include <stdio.h>
#include <stdlib.h>

enum { N = 12 << 20 };

int main(void)
{
    double *a = malloc(N * sizeof *a), *b = malloc(N * sizeof *b);
    for (int i = 0; i < N; i++)
        a[i] = b[i] = i % 7;
    for (int step = 0; step < 60; step++)
        for (int i = 0; i < N; i++)
            a[i] = 0.5 * a[i] + b[i];
    printf("%g\n", a[N / 3]);
    free(a);
    free(b);
}
