/* planted: page-faults */
#include <stdio.h>
#include <stdlib.h>

enum { N = 8 << 20 };

int main(int count, char **arguments)
{
    (void)arguments;
    double sum = 0;
    for (int step = 0; step < 20; step++) {
        double *scratch = malloc(N * sizeof *scratch);
        for (int i = 0; i < N; i++)
            scratch[i] = i + step;
        sum += scratch[count * step];
        free(scratch);
    }
    printf("%g\n", sum);
}
