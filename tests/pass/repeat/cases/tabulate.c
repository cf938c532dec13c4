// run: apply --passes 'tabulate(most=20)'
// expect: fired tabulate 7
// expect: refused nothing-to-do
// expect: refused jump
#include "../../data/check.h"

#include <errno.h>
#include <stdlib.h>

typedef struct {
    int steps, points;
    double rate;
} Model;

static double rate_at(const Model *model, double t)
{
    double decay = exp(-t / 1.5);
    if (t > 2)
        return decay;
    return model->rate - decay;
}

static double through_scalars_and_calls(const Model *model)
{
    double sum = 0;
    for (int step = 0; step < model->steps; step++)
        for (int k = 0; k < model->points; k++) {
            double t = k * 0.125;
            float narrow = rate_at(model, t);
            sum = sum * exp(-narrow) + narrow * step;
        }
    return sum;
}

static double paths(int n)
{
    return through_scalars_and_calls(&(Model){n % 4, n, 0.5});
}

static double two_counters(int n)
{
    int i = -1, j = -1;
    for (int step = 0; step < 3; step++) {
        for (i = n; i > 0; i -= 3)
            for (j = -1; j <= 2; j++)
                grid[i][j + 1] += step * sin(i + 0.5 * j) + step * log(c[i]);
        if (grid[1][1] > 3)
            break;
    }
    return i + 100 * j;
}

/* Both are given the same array in some calls. */
static void perhaps_aliased(int n, double *out, const double *in)
{
    for (int step = 0; step < 3; step++)
        for (int i = 0; i < n; i++)
            out[i] += cos(in[i]);
}

static double aliased(int n)
{
    perhaps_aliased(n, a, n % 2 ? a : b);
    return 0;
}

static double trapping_without_steps(int n)
{
    int by = n > 0 ? n : 0;
    for (int step = 0; step < n; step++)
        for (int i = 0; i < 20; i++)
            a[i] += step * sqrt(100 / by + i);
    return 0;
}

static double trapping_without_rows(int n)
{
    int by = n > 0 ? n : 0;
    for (int step = 0; step < 2; step++)
        for (int row = 0; row < n; row++)
            for (int i = 0; i < 20; i++)
                grid[row][i] += step * sqrt(100 / by + i);
    return 0;
}

static double until_converged(int n)
{
    while (a[0] < 5 && n > 0)
        for (int i = 0; i < n; i++)
            a[i] += exp(0.25 * i);
    return 0;
}

static double special_values(int n)
{
    errno = 0;
    for (int step = 0; step < 2; step++)
        for (int i = 0; i < n; i++)
            a[i] = step ? sqrt(d[i]) : -a[i], b[i] = sqrt(-0.0 * i) + log(i);
    for (int i = 0; i < SIZE; i++)
        a[i] = isnan(a[i]) ? 1 : a[i];
    return errno != 0;
}

static double trapping_under_a_test(int n)
{
    for (int step = 0; step < 2; step++)
        for (int i = 0; i < n; i++)
            if (i != 3)
                a[i] += sqrt(keys[1000 / (i - 3) & 7]);
    return 0;
}

static double trapping_after_a_break(int n)
{
    int by = n - 4;
    for (int step = 0; step < 2; step++) {
        if (by == 0)
            break;
        for (int i = 0; i < n; i++)
            a[i] += sqrt(abs(i / by));
    }
    return 0;
}

static double changed_data(int n)
{
    double scale = 1;
    for (int step = 0; step < 3; step++) {
        for (int i = 0; i < n; i++)
            a[i] += sin(b[i]) + exp(scale * i);
        b[1] += 1;
        scale /= 2;
    }
    return 0;
}

static double returning(int n)
{
    for (int step = 0; step < 3; step++) {
        for (int i = 0; i < n; i++)
            a[i] += sin(0.5 * i);
        if (a[1] > 1)
            return step;
    }
    return 0;
}

int main(void)
{
    CHECK(paths);
    CHECK(two_counters);
    CHECK(aliased);
    CHECK(trapping_without_steps);
    CHECK(trapping_without_rows);
    CHECK(until_converged);
    CHECK(special_values);
    CHECK(trapping_under_a_test);
    CHECK(trapping_after_a_break);
    CHECK(changed_data);
    CHECK(returning);
}
