// Calls that must stay, each with its reason.
// run: apply --passes inline
// expect: unchanged
// expect: remark 'skips' has returns that cannot be turned into branches
// expect: remark 'work' is no small array of a fixed size
// expect: remark an argument of 'pair' has side effects
// expect: remark would use 'scale' under your directive
// expect: refused data-sharing
// other-build: -fopenmp
#include "../../data/check.h"

static double scale = 3;

static double skips(double x)
{
    if (x > 0)
        return 1;
    typedef double real;
    return (real)x;
}

static double large(int n)
{
    double work[n + 1];
    work[n] = n;
    return work[n];
}

static int next(void)
{
    return keys[0]++;
}

static void pair(int one, int other)
{
    a[0] += one + other;
}

static void stretch(double *x)
{
    *x *= scale;
}

static double kernel(int n)
{
    double *v = b;
    for (int i = 0; i < n; i++) {
        a[i] = skips(a[i]);
        b[i] = large(i);
        pair(next(), next());
    }
#pragma omp parallel for firstprivate(scale)
    for (int i = 0; i < n; i++)
        stretch(&v[i]);
    return 0;
}

int main(void)
{
    CHECK(kernel);
    return 0;
}
