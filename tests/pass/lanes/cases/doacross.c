// run: apply --passes 'doacross(size=4)'
// expect: fired doacross 6
// expect: contains ordered(1) schedule(static, 1)
// expect: contains #pragma omp ordered depend(sink: i - 2)
// expect: contains #pragma omp ordered depend(sink: i + 3)
// expect: contains #pragma omp ordered depend(sink: i - 1, j_strip + 8)
// expect: refused dependence
// expect: refused nothing-to-do
// run: apply --passes 'doacross(routine=reaches_ahead,size=2),unroll(routine=reaches_ahead,loop=i),strip-mine(loop=j_strip)'
// expect: fired doacross 1
// expect: lacks j_strip_strip
#include "../../data/check.h"

static double two_and_four_back(int n)
{
    int i;
    double t;
    for (i = 4; i < n; i++) {
        t = sin(b[i]);
        a[i] = a[i - 2] + a[i - 4] * t;
        c[i] = a[i] * t;
    }
    return i;
}

static double downward(int n)
{
    for (int i = n; i > 0; i -= 3) {
        a[i] = b[i] * 2;
        c[i] = a[i + 3];
    }
    return 0;
}

static double sum_in_order(int n)
{
    double sum = 0;
    unsigned count = n < 0 ? 0 : n;
    for (unsigned i = 0; i < count; i++) {
        double t = exp(a[i]);
        sum += t;
    }
    return sum;
}

static double sweep(int n)
{
    for (int i = 1; i < n; i++)
        for (int j = 1; j < n; j++)
            grid[i][j] = (grid[i - 1][j] + grid[i][j - 1] + grid[i + 1][j]) / 3;
    return 0;
}

static double reaches_ahead(int n)
{
    for (int i = 2; i < n; i++)
        for (int j = 1; j <= n; j++)
            grid[i][j] = (grid[i - 1][j + 5] + grid[i - 2][j + 1] + grid[i][j - 1]) / 3;
    return 0;
}

/* Rows cannot overlap, but the steps of each can. */
static double mirrored(int n)
{
    for (int i = 1; i < n; i++)
        for (int j = 2; j < n; j++)
            grid[i][j] = grid[i - 1][n - j] + grid[i][j - 2];
    return 0;
}

static double chain(int n)
{
    for (int i = 1; i < n; i++)
        a[i] += a[i - 1];
    for (int i = 1; i < n; i++)
        b[i] += a[i - 1];
    return 0;
}

/* Waiting threads spin, which is slow on a busy machine, so the loops stay short. */
static double all(int n)
{
    n = n > 17 ? 0 : n;
    double result = two_and_four_back(n) + downward(n) + sum_in_order(n % 6) + chain(n);
    return n == 9 || n < 4 ? result + sweep(n) + reaches_ahead(n) + mirrored(n % 5) : result;
}

int main(void)
{
    CHECK(all);
    return 0;
}
