// run: apply --passes 'split-lanes(width=4)'
// expect: fired split-lanes 10
// expect: contains c_chosen = c[i - 1]
// expect: contains POINTS == 3
// expect: refused too-short
// expect: refused not-innermost
// expect: refused dependence
// expect: refused nothing-to-do
// run: apply --passes 'split-lanes(width=16, branches=survivors, wide=true)'
// expect: fired split-lanes
// expect: contains survivors[
// other-build: -DPOINTS=4
#include "../../data/check.h"

#include <errno.h>

#ifndef POINTS
#define POINTS 3
#endif
enum { MEAN, SLOPE };

static double stencil(int n)
{
    double near[POINTS], values[2];
    int i, s;
    for (i = 0; i < n; i++) {
        for (s = 0; s < POINTS; s++) {
            const int at = i + s;
            near[s] = c[at];
        }
        values[MEAN] = (near[0] + near[1] + near[2]) / 3;
        values[SLOPE] = near[2] - near[0];
        a[i] = pow(values[MEAN], 1.4) * values[SLOPE];
    }
    return i;
}

static double scratch_is_read_later(int n)
{
    double pair[2] = {5, 6};
    for (int i = 0; i < n; i++) {
        pair[0] = a[i] / c[i];
        pair[1] = exp(pair[0]);
        b[i] = pair[0] * pair[1];
    }
    return pair[0] + pair[1];
}

static double ordered_sum(int n)
{
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += a[i] / (c[i] * c[i] + 1);
    return sum;
}

static double scatter(int n)
{
    for (int i = 0; i < n; i++)
        d[keys[i] % 4] += a[i] / c[i];
    return 0;
}

static unsigned state = 1;

static double draw(void)
{
    state = state * 1664525U + 1013904223U;
    return (state >> 8) / 16777216.0;
}

static double random_numbers(int n)
{
    for (int i = 0; i < n; i++) {
        const double x = draw();
        const double y = draw();
        a[i] = (x * x + y * y) / c[i];
    }
    return state;
}

static double cut_off(int n)
{
    double energy = 0;
    for (int j = 1; j < n; j++) {
        if (keys[j] % 5 == 0)
            continue;
        double r2 = (a[0] - a[j]) * (a[0] - a[j]) + b[j] * b[j];
        if (r2 > 3)
            continue;
        r2 = 1 / r2;
        energy += r2 * r2 * (r2 - 1);
        d[0] -= r2;
        d[j] += r2;
    }
    return energy;
}

static double keeps_errno(int n)
{
    errno = 0;
    for (int i = 0; i < n; i++)
        d[i] = sqrt(4.5 - i) * c[i] / 3;
    return errno == EDOM;
}

/* No active lane takes the root of a negative number. */
static double leaves_errno(int n)
{
    errno = 0;
    for (int i = 0; i < n; i++)
        if (a[i] >= 0)
            d[i] = sqrt(a[i]) / c[i];
    return errno;
}

static void decay(int n, const double *from, double *to)
{
    for (int i = 0; i < n; i++)
        to[i] = exp(-from[i] / 3) * 2;
}

static double overlaps(int n)
{
    decay(n, a, b);
    decay(n, c, c + 1);
    return 0;
}

/* Only some iterations set the scalar, so the last of those must win. */
static double last_value(int n)
{
    double found = -1;
    for (int i = 0; i < n; i++) {
        if (a[i] > 0)
            found = b[i];
        d[i] = found;
    }
    return found;
}

static double recurrence(int n)
{
    for (int i = 1; i < n; i++) {
        const double x = a[i - 1] / c[i];
        a[i] = sin(x) * 2;
    }
    return 0;
}

static double upwind(int n)
{
    for (int i = 1; i < n; i++) {
        int from;
        if (b[i] > 0)
            from = i - 1;
        else
            from = i;
        d[i] = b[i] * c[from] / (3 + a[from]);
        from = i + 2;
        grid[0][i] = a[from] * b[i] + 1;
    }
    return 0;
}

static double nested(int n)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            grid[i][j] = a[j];
    return 0;
}

int main(void)
{
    CHECK(stencil);
    CHECK(scratch_is_read_later);
    CHECK(ordered_sum);
    CHECK(scatter);
    CHECK(random_numbers);
    CHECK(cut_off);
    CHECK(keeps_errno);
    CHECK(leaves_errno);
    CHECK(overlaps);
    CHECK(last_value);
    CHECK(recurrence);
    CHECK(upwind);
    CHECK(nested);
    return 0;
}
