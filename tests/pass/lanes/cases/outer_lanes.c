// run: apply --passes 'outer-lanes(width=4)'
// expect: fired outer-lanes 17
// expect: contains work_lanes[
// expect: contains own_a
// expect: refused dependence
// expect: refused declaration
// expect: refused counter-used
// expect: refused jump
// expect: refused too-shallow
// run: apply --passes 'outer-lanes(width=3, height=3)'
// expect: fired outer-lanes 1
// expect: contains grid_lanes[
// run: apply --passes 'outer-lanes(width=8, branches=coherent, wide=true, threads=true)' --threads 2
// expect: fired outer-lanes
// expect: contains omp parallel for
#include "../../data/check.h"

static double rows(int n)
{
    int i, j;
    double s = -1;
    for (i = 0; i < n; i++) {
        s = 0;
        for (j = 0; j < n; j++)
            s += grid[i][j] * b[j];
        a[i] = s;
    }
    return s + i;
}

static double downward(int n)
{
    for (int i = 2 * n; i > 0; i -= 2)
        for (int j = 1; j < n; j++)
            grid[j][i] = grid[j - 1][i] * 0.5 + b[i];
    return 0;
}

static double pairs(int n)
{
    for (int i = 0; i < n; i++) {
        double force = 0;
        for (int j = 0; j < n; j++) {
            if (i == j)
                continue;
            const double distance = a[j] - a[i];
            force += b[j] / sqrt(distance * distance + c[j]);
        }
        d[i] = force;
    }
    return 0;
}

static void solve(int n, double *x, double *work)
{
    for (int i = 0; i < n; i++) {
        work[0] = c[i];
        for (int k = 1; k < n; k++)
            work[k] = grid[k][i] / (2 + work[k - 1]);
        for (int k = n - 1; k >= 0; k--)
            x[i] = x[i] * 0.5 - work[k];
    }
}

/* The caller sees the last iteration's workspace, which may also be the result itself. */
static double lent_workspace(int n)
{
    solve(n, a, d);
    solve(n, b, b + 2);
    return 0;
}

static double own_workspace(int n)
{
    for (int i = 0; i < n; i++) {
        double bins[31];
        for (int k = 0; k < 31; k++)
            bins[k] = 0;
        for (int k = 0; k < n; k++)
            bins[keys[k]] += grid[k][i];
        a[i] = bins[keys[i]];
    }
    return 0;
}

static double triangle(int n)
{
    for (int i = 0; i < n; i++) {
        double s = 1;
        for (int j = 0; j < i; j++)
            s = s * 0.5 + b[j];
        for (int j = i; j < n; j++)
            s = s * 0.25 + grid[j][i];
        a[i] = s;
    }
    return 0;
}

static double escapes(int n)
{
    for (int i = 0; i < n; i++) {
        double x = 0;
        int rounds = 0;
        while (rounds < 20) {
            x = x * x + a[i];
            if (x > 2)
                break;
            rounds++;
            if (x < 0)
                continue;
            x *= 0.75;
        }
        do
            x *= 0.5;
        while (x > 0.01);
        keys[i] = rounds;
        b[i] = x;
    }
    return 0;
}

static double searches(int n)
{
    for (int i = 0; i < n; i++) {
        int j;
        for (j = 0; j < n; j++)
            if (grid[j][i] > c[i])
                break;
        keys[i] = j;
    }
    return 0;
}

/* An idle lane would divide by zero, or read far outside the array. */
static double traps(int n)
{
    for (int i = 0; i < n; i++) {
        double s = 0;
        for (int j = 0; j < n; j++) {
            if (keys[i] != 0)
                s += b[j] * (100 / keys[i]);
            if (keys[i] < 2)
                s += c[keys[i] * 70] * b[j];
            if (keys[i] > 100)
                s += c[j + n * 1000];
        }
        a[i] = s;
    }
    return 0;
}

static double masked_loop(int n)
{
    for (int i = 0; i < n; i++) {
        double s = -0.0;
        if (a[i] > 0) {
            for (int j = 0; j < n; j++)
                s += b[j] * exp(a[i] * d[j]);
        } else if (a[i] < -1) {
            s = sqrt(b[i]);
        }
        c[i] = s;
    }
    return 0;
}

/* Roots of negative numbers, of negative zero and of NaN. */
static double roots(int n)
{
    d[3] = NAN;
    for (int i = 0; i < n; i++) {
        double s = 0;
        for (int j = 0; j < n; j++)
            s = sqrt(d[i] * c[j]);
        a[i] = s;
        b[i] = sqrtf((float)b[i]);
    }
    return 0;
}

static double ordered_sum(int n)
{
    double total = 0;
    for (int i = 0; i < n; i++) {
        double s = 0;
        for (int j = 0; j < n; j++)
            s += grid[j][i] * b[j];
        total += s;
        d[keys[i] % 3] += total;
    }
    return total;
}

/* Each iteration reads what the last one stored ahead of its inner loop. */
static double forward_dependence(int n)
{
    for (int i = 1; i < n; i++) {
        a[i] = b[i] * 3;
        double s = 0;
        for (int j = 0; j < n; j++)
            s = s * 0.5 + a[i - 1];
        c[i] = s;
    }
    return 0;
}

static double batches(int n)
{
    for (int i = 0; i < n; i++)
        for (int o = 0; o < n; o++) {
            double s = 0;
            for (int k = 1; k <= n; k++)
                s += grid[i][k] * b[o + k];
            a[i] += s;
        }
    return 0;
}

static double unsigned_counter(int n)
{
    const size_t count = n < 0 ? 0 : (size_t)n;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < count; j++)
            a[i] = a[i] * 0.5 + b[j];
    return 0;
}

static double last;

static double global_scalar(int n)
{
    for (int i = 0; i < n; i++) {
        last = b[i];
        for (int j = 0; j < n; j++)
            last = last * 0.5 + c[j];
        a[i] = last;
    }
    return last;
}

static double backward_dependence(int n)
{
    for (int i = 1; i < n; i++) {
        double s = a[i - 1];
        for (int j = 0; j < n; j++)
            s = s * 0.5 + b[j];
        a[i] = s;
    }
    return 0;
}

/* Each iteration reads an element of the workspace that an earlier one left. */
static double stale_workspace(int n)
{
    double work[SIZE] = {0};
    for (int i = 0; i < n; i++) {
        for (int k = 0; k < n; k++)
            a[i] += work[k];
        for (int k = 0; k < n; k++)
            work[k] = grid[k][i];
    }
    return 0;
}

/* The last round is too short to set work[1], and reads what the one before has left. */
static double shrinking(int n)
{
    double work[SIZE];
    for (int m = 5; m > 0; m -= 4)
        for (int i = 0; i < n; i++) {
            for (int k = 0; k < m; k++)
                work[k] = grid[k][i] * 2;
            a[i] += work[1];
        }
    return 0;
}

static double live_inner_counter(int n)
{
    int j, k = 43;
    for (int i = 0; i < n; i++)
        for (j = 2; j < n; j++)
            for (k = 1; k + 1 < n; k++)
                grid[0][i] -= a[k] * b[j];
    return k;
}

static double initialized(int n)
{
    for (int i = 0; i < n; i++) {
        double weights[2] = {1, 2};
        for (int j = 0; j < n; j++)
            a[i] += weights[j % 2];
    }
    return 0;
}

static double returns(int n)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            a[i] += b[j];
            if (a[i] > 2)
                return i;
        }
    return 0;
}

int main(void)
{
    CHECK(rows);
    CHECK(downward);
    CHECK(pairs);
    CHECK(lent_workspace);
    CHECK(own_workspace);
    CHECK(triangle);
    CHECK(escapes);
    CHECK(searches);
    CHECK(traps);
    CHECK(masked_loop);
    CHECK(roots);
    CHECK(ordered_sum);
    CHECK(forward_dependence);
    CHECK(batches);
    CHECK(unsigned_counter);
    CHECK(global_scalar);
    CHECK(backward_dependence);
    CHECK(stale_workspace);
    CHECK(live_inner_counter);
    CHECK(shrinking);
    CHECK(initialized);
    CHECK(returns);
    return 0;
}
