// run: apply --passes clear-once
// expect: fired clear-once 3
// expect: refused nothing-to-do
#include "../../data/check.h"

static double rows(int n)
{
    for (int step = 0; step < n % 4; step++) {
        memset(grid, 0, sizeof grid);
        for (int j = 1; j < n; j++) {
            double scale = j + step;
            for (int i = 1; i < n; i++)
                if (a[i] > 0)
                    grid[j][i] = scale * a[i];
                else
                    grid[j][i] = b[j];
        }
        a[step] += grid[0][1] + grid[1][1];
    }
    return 0;
}

static double until_done(int n)
{
    for (int step = 0; step < n; step++) {
        for (int i = 0; i < 40; i++)
            b[i] = c[i];
        for (int i = 2; i < n; i++) {
            b[i] = a[i - 1];
            d[i] += b[i];
        }
        for (int i = 0; i < 40; i++)
            a[i] += b[i];
        if (a[0] > 2)
            break;
    }
    return 0;
}

static void through_pointers(int n, double *now, double *next)
{
    for (int step = 0; step < 3; step++) {
        for (int i = 0; i <= n; i++)
            next[i] = 0;
        for (int i = 1; i < n; i++)
            next[i] = now[i - 1] + now[i + 1];
        for (int i = 0; i <= n; i++)
            now[i] += next[i] + 1;
    }
}

static double aliased(int n)
{
    through_pointers(n, a, n % 2 ? a + 1 : b);
    return 0;
}

static double not_overwritten(int n)
{
    for (int step = 0; step < 3; step++) {
        for (int i = 0; i < 40; i++)
            a[i] = b[i] = 0;
        for (int i = 0; i < 40; i++)
            c[i] = 0;
        for (int i = 0; i < 40; i++)
            d[i] = 0;
        for (int i = 0; i < 40; i++)
            keys[i] = 0;
        for (int i = 0; i < n; i++) {
            c[i] += 1;
            if (i == step)
                d[i] = 1;
            keys[i + step] = 1;
        }
    }
    return 0;
}

static double seen_or_changed(int n)
{
    for (int step = 0; step < 3; step++) {
        for (int i = 0; i < 40; i++)
            a[i] = 0;
        for (int i = 0; i < 40; i++)
            b[i] = 0;
        for (int i = 0; i < 40; i++)
            c[i] = step;
        for (int i = 0; i < 40; i++)
            d[i] = 0;
        grid[0][step] = a[1];
        for (int i = 1; i < n; i++) {
            a[i] = 1;
            b[i] = 1;
            c[i] = 1;
            d[i] = 1 + d[i + 1];
        }
        b[0] += 1;
    }
    return 0;
}

static double read_by_the_header(int n)
{
    for (int step = keys[1] - 30; step < 2; step++) {
        for (int i = 0; i < 40; i++)
            keys[i] = 0;
        for (int i = 2; i < n; i++)
            keys[i] = step;
        a[step + 30] += 1;
    }
    return 0;
}

int main(void)
{
    CHECK(rows);
    CHECK(until_done);
    CHECK(aliased);
    CHECK(not_overwritten);
    CHECK(seen_or_changed);
    CHECK(read_by_the_header);
}
