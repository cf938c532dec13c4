// A tile whose buffer is allocated, inside a threaded loop, with counters from outside the nest.
// run: apply --threads 2 --passes 'guard,tile(size=72,separate=free,wavefront),parallelize(least-work=0),register-tile(vectors=4,depth=256,width=1024)'
// expect: fired parallelize
// expect: fired register-tile
// expect: contains malloc
// run: apply --threads 2 --passes 'parallelize(innermost=off,routine=smooth)'
// expect: refused too-fine
// expect: unchanged
#include <stdio.h>

static double a[230][230];

static void factor(int n)
{
    int i, j, k;
    for (i = 0; i < n; i++) {
        for (j = 0; j < i; j++) {
            for (k = 0; k < j; k++)
                a[i][j] -= a[i][k] * a[k][j];
            a[i][j] /= a[j][j];
        }
        for (j = i; j < n; j++)
            for (k = 0; k < i; k++)
                a[i][j] -= a[i][k] * a[k][j];
    }
}

static void smooth(int n)
{
    for (int i = 1; i < n; i++)
        for (int j = 0; j < n; j++)
            a[i][j] += a[i - 1][j] / 2;
}

int main(void)
{
    const int sizes[] = {0, 1, 72, 73, 145, 230};
    for (const int *n = sizes; n < sizes + 6; n++) {
        double sum = 0;
        for (double *at = *a; at < *a + 230 * 230; at++)
            *at = (at - *a) % 231 ? (at - *a) % 17 / 17.0 : 300;
        factor(*n);
        smooth(*n);
        for (double *at = *a; at < *a + 230 * 230; at++)
            sum = sum * 0.999 + *at;
        printf("%a\n", sum);
    }
}
