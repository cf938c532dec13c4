/* Partial sums and products overflow where the source's running ones do not. */
// flags: -fsanitize=undefined -fno-sanitize-recover=all
// run: apply --passes 'vectorize'
// expect: fired vectorize
// run: apply --passes 'parallelize(least-work=0)' --threads 2
// expect: fired parallelize
#include <stdio.h>
#define SHOW(value) printf("%s %g\n", __func__, (double)(value))
static volatile int none = 0;

static void spelled_out(void)
{
    int u[4] = {1500000000, 1500000000, 5, 6}, s = -2000000000;
    for (int i = 0; i < 4; i++)
        s = s + u[i] - 1;
    SHOW(s);
}

static void subtracts(void)
{
    int u[4] = {1500000000, 1500000000, 5, 6}, s = 2000000000;
    for (int i = 0; i < 4; i++)
        s -= u[i];
    SHOW(s);
}

static void long_sum(void)
{
    long u[4] = {6000000000000000000, 6000000000000000000, 5, 6}, s = -9000000000000000000;
    for (int i = 0; i < 4; i++)
        s += u[i];
    SHOW(s);
}

static void product_from_zero(void)
{
    int u[4] = {100000, 100000, 100000, 100000}, s = 0;
    for (int i = 0; i < 4; i++)
        s *= u[i];
    SHOW(s);
}

static void negative_terms(void)
{
    int u[4] = {-1, -2, -3, -4};
    long s = 0;
    for (int i = 0; i < 4; i++)
        if (u[i] < -1)
            s += u[i];
    SHOW(s);
}

static void corner_of_nothing(void)
{
    double a[4] = {0}, b[4] = {1, 2, 3, 4}, *p = b;
    int n = none;
    for (int i = 0; i < n; i++)
        a[i] = p[i];
    SHOW(a[0] + *&a[1]);
}

static void corner_not_reached(void)
{
    double a[4] = {0}, b[12] = {1, 2}, *p = b, *q = a;
    for (int i = 0; i < 12; i++)
        if (p[i] > 0)
            a[i] = p[i];
    SHOW(q[1]);
}

int main(void)
{
    spelled_out();
    subtracts();
    long_sum();
    product_from_zero();
    negative_terms();
    corner_of_nothing();
    corner_not_reached();
    return 0;
}
