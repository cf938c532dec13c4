// run: apply --passes vectorize
// expect: fired vectorize 10
// expect: refused dependence
// expect: refused reassociation
// expect: contains reduction(+:count)
// expect: contains reduction(max:most)
// run: apply --passes 'vectorize,vectorize'
// expect: refused already-parallel
#include "../../data/check.h"

static void add(int n, double *to, const double *from)
{
    for (int i = 0; i < n; i++)
        to[i] += from[i];
}

static double overlapping(int n)
{
    add(n, a + 1, a);
    add(n, b, c);
    return 0;
}

static double with_private(int n)
{
    int i;
    double t;
    for (i = 0; i < n; i++) {
        t = b[i] + c[i];
        a[i] = t * t;
    }
    return i;
}

static double counts(int n)
{
    int count = 0, least = 99;
    for (int i = 0; i < n; i++) {
        count += keys[i] > 9;
        least = keys[i] < least ? keys[i] : least;
    }
    return count * 100 + least;
}

static double largest(int n)
{
    double most = -5;
    for (int i = 0; i < n; i++)
        if (a[i] > most)
            most = a[i];
    return most;
}

static double sign_of_zero(int n)
{
    double most = -5;
    d[0] = -1;
    d[5] = -0.0;
    d[10] = 0.0;
    for (int i = 0; i < n; i++)
        if (d[i] > most)
            most = d[i];
    return most;
}

static double starts_as_nan(int n)
{
    double most = NAN;
    for (int i = 0; i < n; i++)
        if (a[i] > most)
            most = a[i];
    return most;
}

static double residual(int n)
{
    double most = 0;
    b[2] = NAN;
    for (int i = 0; i < n; i++) {
        a[i] = b[i] * 2;
        if (fabs(b[i]) > most)
            most = fabs(b[i]);
    }
    return most;
}

static double by_call(int n)
{
    double most = n == 4 ? NAN : 0;
    b[2] = NAN;
    for (int i = 0; i < n; i++) {
        a[i] = b[i] * 2;
        most = fmax(most, fabs(b[i]));
    }
    return most;
}

static double least_by_call(int n)
{
    double least = 0;
    for (int i = 0; i < n; i++)
        least = fmin(least, b[i + 1] + 1);
    return least;
}

static void count_down(const int *count, int *cells)
{
    for (int i = 0; i < *count; i++)
        cells[i] -= 2;
}

static double bound_in_memory(int n)
{
    count_down(&n, keys);
    keys[1] = n;
    count_down(keys + 1, keys);
    return 0;
}

static double recurs(int n)
{
    for (int i = 1; i < n; i++)
        a[i] = a[i - 1] + b[i];
    return 0;
}

static double sums(int n)
{
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += a[i];
    return sum;
}

static double truncates(int n)
{
    int sum = 0;
    for (int i = 0; i < n; i++)
        sum += a[i];
    return sum;
}

static double running_count(int n)
{
    int count = 0;
    for (int i = 0; i < n; i++) {
        count += keys[i];
        a[i] = count;
    }
    return 0;
}

int main(void)
{
    CHECK(overlapping);
    CHECK(with_private);
    CHECK(counts);
    CHECK(largest);
    CHECK(sign_of_zero);
    CHECK(starts_as_nan);
    CHECK(residual);
    CHECK(by_call);
    CHECK(least_by_call);
    CHECK(bound_in_memory);
    CHECK(recurs);
    CHECK(sums);
    CHECK(truncates);
    CHECK(running_count);
    return 0;
}
