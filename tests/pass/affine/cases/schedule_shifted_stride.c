// The two versions of the inner loop fall on odd and even values of one loop, and never both run.
// isl's loops for that order would read the hoisted value before it is set.
// run: apply --passes 'version-trips(routine=versions,trips=2),hoist(routine=versions),schedule(routine=versions)'
// expect: fired hoist
// expect: remark which the generated loops would reverse
// run: apply --passes 'fuse(routine=alternates)'
// expect: fired fuse
#include "../../data/check.h"

static void versions(int n, int m, double x[restrict SIZE][SIZE], double *restrict z)
{
    double t = -0.2;
    for (long i = 1; i < m; i += 2)
        for (long j = 1; j < m; j++) {
            for (long k = n - 1; k >= 0; k--)
                z[k] += x[j][k + 1] + t * 0.25;
        }
}

static double both_versions(int n)
{
    versions(n, 13, grid, a);
    return 0;
}

static double alternates(int n)
{
    for (int i = 0; i < n; i += 2)
        a[i] = b[i] + 1;
    for (int i = 0; i < n; i += 2)
        c[i] = a[i + 2] * 2;
    return 0;
}

int main(void)
{
    CHECK(both_versions);
    CHECK(alternates);
}
