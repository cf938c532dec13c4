// run: apply --passes 'guard,expand,distribute,tile(size=8,separate=free,points=best),register-tile(rows=3,vectors=1)'
// expect: fired register-tile 3
// run: apply --passes 'guard,expand,distribute,tile(size=8,separate=free,wavefront=true),parallelize,register-tile(rows=2)'
// expect: fired parallelize
// expect: fired register-tile
#include "../../data/sizes.h"

static double elimination(MATRICES)
{
    for (int k = 0; k < n; k++)
        for (int i = k + 1; i < n; i++) {
            a[i][k] /= a[k][k];
            for (int j = k + 1; j < n; j++)
                a[i][j] -= a[i][k] * a[k][j];
        }
    return 0;
}

static double square_root_free_cholesky(MATRICES)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < i; j++) {
            double rest = b[i][j];
            for (int k = 0; k < j; k++)
                rest -= b[i][k] * b[j][k];
            b[i][j] = rest / b[j][j];
        }
    return 0;
}

static double forward_substitution(MATRICES)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            for (int k = 0; k < i; k++)
                c[i][j] -= a[i][k] * c[k][j];
            c[i][j] /= a[i][i];
        }
    return 0;
}

int main(void)
{
    CHECK(elimination);
    CHECK(square_root_free_cholesky);
    CHECK(forward_substitution);
    return 0;
}
