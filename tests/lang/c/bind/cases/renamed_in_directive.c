// Inlining needs the local `t` renamed, also where clang does not read it.
// run: apply --passes inline
// expect: fired inline 1
// expect: contains assert(t2 == n);
// expect: remark that whet cannot edit
// expect: remark 't' would hide another of that name, and cannot be renamed
// flags: -fopenmp -DNDEBUG
#include "../data/kernels.h"
#include <assert.h>

static double t = 3;

static void scale(double x, double *out) { *out = t * x; }

double in_clause(int n)
{
    double t = 0;
    for (int i = 0; i < n; i++)
        scale(xs[i], ys + i);
#pragma omp parallel for reduction(+ : t)
    for (int i = 0; i < n; i++)
        t += i;
    return t;
}

double in_assertion(int n)
{
    double t = n;
    for (int i = 0; i < n; i++)
        scale(xs[i], ys + i);
    assert(t == n);
    return t;
}

double in_other_build(int n)
{
    double t = n;
    for (int i = 0; i < n; i++)
        scale(xs[i], ys + i);
#ifdef DOUBLED
    t *= 2;
#endif
    return t;
}

int main(void)
{
    RUN(in_clause);
    RUN(in_assertion);
    RUN(in_other_build);
    return 0;
}
