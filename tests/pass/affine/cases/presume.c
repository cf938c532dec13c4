// run: apply --passes presume
// expect: fired presume 2
// expect: contains always_taken
// expect: refused no-fixed-test
// run: apply --passes 'presume,expand,distribute,register-tile(rows=2,vectors=1,depth=8)'
// expect: fired register-tile 2
#include "../../data/sizes.h"

/* The test always holds at the small sizes, and fails somewhere at the large ones. */
static double skips_small(MATRICES)
{
    for (int i = 0; i < n; i++)
        for (int k = 0; k < n; k++)
            if (a[i][k] < 0.98 || i == k)
                for (int j = 0; j < n; j++)
                    c[i][j] += a[i][k] * b[k][j];
    return 0;
}

static double through_a_scalar(MATRICES)
{
    for (int i = 0; i < n; i++)
        for (int k = 0; k <= i; k++) {
            float weight = a[i][k];
            if (weight != 0)
                for (int j = 0; j < n; j++)
                    c[i][j] += weight * b[k][j];
        }
    return 0;
}

static double tests_what_it_writes(MATRICES)
{
    for (int i = 0; i < n; i++)
        for (int k = 0; k < n; k++)
            if (c[i][k] < 2)
                for (int j = 0; j < n; j++)
                    c[i][j] += a[i][k] * b[k][j];
    return 0;
}

static double tests_a_running_sum(MATRICES)
{
    double sum = 0;
    for (int i = 0; i < n; i++) {
        sum = sum + a[i][0];
        if (sum < n + 1)
            for (int j = 0; j < n; j++)
                c[i][j] += b[i][j];
    }
    return sum;
}

int main(void)
{
    CHECK(skips_small);
    CHECK(through_a_scalar);
    CHECK(tests_what_it_writes);
    CHECK(tests_a_running_sum);
    return 0;
}
