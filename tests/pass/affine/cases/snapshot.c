// run: apply --passes snapshot
// expect: fired snapshot 2
// expect: contains c_old
// expect: refused no-old-values
// run: apply --passes 'guard,snapshot,expand,distribute,register-tile(rows=2,vectors=1,depth=8)'
// expect: fired register-tile 2
#include "../../data/sizes.h"

static double triangular_product(MATRICES)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            for (int k = i + 1; k < n; k++)
                c[i][j] += a[k][i] * c[k][j];
            c[i][j] *= 0.5;
        }
    return 0;
}

/* The last loop depends on the data, and shares its counter with the others. */
static double scaled_after(MATRICES)
{
    int i, j, k;
    for (k = 0; k < n; k++) {
        for (i = 0; i < k; i++)
            for (j = 0; j < n; j++)
                c[i][j] += a[i][k] * c[k][j];
        if (b[k][0] > 0.5)
            for (j = 0; j < n; j++)
                c[k][j] *= a[k][k];
    }
    return 0;
}

static double solve(MATRICES)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < i; k++)
                c[i][j] -= a[i][k] * c[k][j] / n;
    return 0;
}

/* One instance stores the element and then reads it. */
static double stored_at_once(MATRICES)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            if (a[i][j] > 0.5) {
                c[i][j] = 1;
                b[i][j] = c[i][j];
            }
    return 0;
}

int main(void)
{
    CHECK(triangular_product);
    CHECK(scaled_after);
    CHECK(solve);
    CHECK(stored_at_once);
    return 0;
}
