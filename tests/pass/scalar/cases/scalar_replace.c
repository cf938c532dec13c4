// run: apply --passes scalar-replace
// expect: fired scalar-replace 5
// expect: refused dependence
// expect: refused nothing-to-do
#include "../../data/check.h"

static void accumulate(int n, double *sum, const double *terms)
{
    for (int i = 0; i < n; i++)
        *sum += terms[i];
}

static double through_pointer(int n)
{
    accumulate(n, n > 0 ? a + 2 : NULL, a);
    accumulate(n, b, c);
    return 0;
}

static double two_rows(int n)
{
    for (int i = 0; i < n; i += 2)
        for (int k = 0; k < n; k++) {
            a[i] += grid[i][k] * b[k];
            a[i + 1] += grid[i + 1][k] * b[k];
        }
    return 0;
}

static double within_iteration(int n)
{
    for (int i = 1; i < n; i++) {
        a[i] += a[i - 1];
        a[i] *= c[i];
    }
    return 0;
}

static double counter_is_read(int n)
{
    int i;
    for (i = 1; i < n; i++)
        a[0] -= a[i];
    return i;
}

static double indexed(int n)
{
    for (int i = 0; i < n; i++) {
        b[i] += keys[1];
        a[keys[1]] += b[i];
    }
    return 0;
}

static double meets_itself(int n)
{
    for (int i = 0; i < n; i++)
        a[3] += a[i];
    return 0;
}

static double only_sometimes(int n)
{
    for (int i = 0; i < n; i++)
        if (n > 100)
            a[n + 100] += 1;
    return 0;
}

int main(void)
{
    CHECK(through_pointer);
    CHECK(two_rows);
    CHECK(within_iteration);
    CHECK(counter_is_read);
    CHECK(indexed);
    CHECK(meets_itself);
    CHECK(only_sometimes);
    return 0;
}
