// run: apply --passes 'pipeline(size=4)'
// expect: fired pipeline 2
// expect: refused dependence
#include "../../data/check.h"

static double two_recurrences(int n)
{
    int i;
    for (i = 1; i < n; i++) {
        a[i] += a[i - 1];
        b[i] = b[i - 1] * a[i];
    }
    return i;
}

static double with_scalars(int n)
{
    double sum = 0;
    for (int i = n; i > 0; i--) {
        double t = a[i + 1] * 0.5;
        a[i] += t;
        sum += a[i];
        c[i] = sum;
        d[i] = d[i + 1] + c[i + 1];
    }
    return sum;
}

static double cycle(int n)
{
    for (int i = 1; i < n; i++) {
        a[i] = b[i - 1];
        b[i] += a[i];
    }
    return 0;
}

int main(void)
{
    CHECK(two_recurrences);
    CHECK(with_scalars);
    CHECK(cycle);
    return 0;
}
