// flags: -std=gnu89 -Werror=declaration-after-statement
// run: apply --passes keep-memory
// expect: fired keep-memory 1
// expect: contains #include <malloc.h>
// expect: contains mallopt(M_TRIM_THRESHOLD, 1 << 30);
// run: apply --passes keep-memory,keep-memory
// expect: fired keep-memory 1
// expect: refused nothing-to-do
// run: apply --passes 'keep-memory(routine=step)'
// expect: refused no-target
// expect: unchanged
#include <stdio.h>
#include <stdlib.h>

static double step(int n)
{
    double *work = calloc(n, sizeof *work), sum = 0;
    int i;
    for (i = 0; i < n; i++)
        sum += (work[i] += i);
    free(work);
    return sum;
}

int main(void)
{
    double sum = 0;
    int t;
    for (t = 0; t < 4; t++) sum += step(100000); /* on one line */
    printf("%g\n", sum);
    return 0;
}
