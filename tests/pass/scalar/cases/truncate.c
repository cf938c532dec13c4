// run: apply --passes truncate
// expect: fired truncate 4
// expect: contains __builtin_truncf(
#include "../../data/check.h"

static const double values[] = {-0.0, 0.0, -0.5, 0.5, -1, 1, -7.75, 7.75, 1e-320, 2147483646.5,
                                2147483647.5, -2147483648.5, 8388607.5};

static double round_trips(int n)
{
    for (int i = 0; i < n && i < 13; i++) {
        double x = values[i];
        a[i] = (int)x;
        double fraction = x - (long)(x * 4096);
        float small = x / 2;
        b[i] = fraction * (double)(unsigned)fabs(0.5 * (int)x);
        c[i] = (float)(int)small;
        /* These must not be evaluated ahead, or stay in another type. */
        d[i] = x > 1e300 ? 1.0 + (int)a[i + 1000] : (float)(int)x;
        keys[i] = (int)x / 2;
    }
    return 0;
}

int main(void)
{
    CHECK(round_trips);
}
