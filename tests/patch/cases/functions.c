// How tuned code gets a C function's variables, and where it must stay in place.
// run: apply --marked --passes 'guard(work=8),unroll(factor=2)'
// expect: contains static int scale_tuned(int n, REAL a[n][n], REAL by)
// expect: contains if (!total_tuned(n, a, &sum)) {
// expect: contains int i, j;
// expect: contains if (!locals_tuned(n, rows, t)) {
// expect: contains (int n, double *to, const double *from);
// expect: remark a jump leaves it
// expect: remark it uses 'pair', which the function defines
// expect: remark the size of 'grid' may have changed
// expect: remark a copy of 'seen' would not do
// expect: remark the function has a #define
// expect: remark a copy of 'pair' would not do
// other-build: -DREAL=float -DOTHERWISE
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#ifndef REAL
#define REAL double
#endif

/* A comment that belongs to its function. */
static void scale(int n, REAL a[n][n], REAL by)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            a[i][j] *= by < INFINITY ? by : 1;
}

static double total(int n, REAL a[n][n])
{
    int i, j;
    double sum = 0.5;
    for (i = 0; i < n; i++)
        for (j = 0; j < n; j++)
            sum += a[i][j];
    return sum;
}

static double locals(int n)
{
    const int rows = n + 1;
    static double unused, t[12][12];
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < n; j++)
            t[i][j] += i - j;
    return t[n][0] + unused;
}

static void copy(int n, double *restrict to, const double *restrict from)
{
#ifdef OTHERWISE
    to[0] = from[n / 2];
#else
    for (int i = 0; i < n; i++)
        to[i] = 2 * from[i];
#endif
}

static int search(int n, const double *x)
{
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++)
            copy(1, (double[1]){0}, x);
        if (x[i] > 6)
            return i;
    }
    return -1;
}

static void local_type(int n, double *x)
{
    typedef double pair;
    for (int i = 0; i < n; i++)
        x[i] = (pair)i + x[i];
}

static double shrinks(int n)
{
    double grid[n + 1][n + 1];
    n /= 2;
    for (int i = 0; i <= n; i++)
        for (int j = 0; j <= n; j++)
            grid[i][j] = i * 3 + j;
    return ((double *)grid)[n * (int)(sizeof grid[0] / sizeof(double))];
}

static double exposed(int n)
{
    double seen = 0, *through = &seen;
    for (int i = 0; i < n; i++) {
        seen += i;
        *through *= 0.5;
    }
    return seen;
}

static void own_macro(int n, double *x)
{
#define STEP 3
    for (int i = 0; i < n; i++)
        x[i] += STEP;
#undef STEP
}

static void threads(int n, double *x)
{
    double pair[2];
    for (int step = 0; step < 2; step++) {
#pragma omp parallel for private(pair)
        for (int i = 0; i < n; i++) {
            pair[0] = pair[1] = x[i];
            x[i] = pair[0] + pair[1];
        }
        for (int i = 0; i < n; i++)
            x[i] += step;
    }
}

int main(void)
{
    for (int n = 1; n < 11; n += 3) {
        REAL(*a)[n] = calloc((size_t)n * n, sizeof(REAL));
        double x[11] = {1, 2, 3, 4}, y[11] = {0};
        a[0][0] = a[n - 1][n / 2] = 3;
        scale(n, a, 1.5);
        copy(n, y, x);
        local_type(n, y);
        own_macro(n, y);
        threads(n, y);
        printf("%g %g %d %g %g\n", total(n, a), locals(n), search(n, y), shrinks(n), exposed(n));
        free(a);
    }
    return 0;
}
