// run: apply --passes 'expand,distribute,register-tile(rows=3,vectors=1,depth=8,width=16)'
// expect: fired register-tile 6
// expect: refused dependence
// expect: refused no-contraction
// run: apply --passes 'guard,expand,distribute,register-tile' --threads 2
// expect: fired register-tile 6
// expect: contains omp parallel for
#include "../../data/sizes.h"

static double product(MATRICES)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            double sum = 0;
            for (int k = 0; k < n; k++)
                sum += a[i][k] * b[k][j];
            c[i][j] = sum;
        }
    return 0;
}

static double lower_half(MATRICES)
{
    for (int i = 0; i < n; i++)
        for (int k = 0; k < n; k++)
            for (int j = 0; j <= i; j++)
                c[i][j] += 0.5 * a[i][k] * b[j][k] + b[i][k] * a[j][k];
    return 0;
}

static double sums_of_differing_length(MATRICES)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = j; k <= i; k++)
                c[i][j] -= a[k][i] * b[k][j];
    return 0;
}

static double summed_backward(MATRICES)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = n - 1; k > i; k--)
                c[j][i] = c[j][i] / 2 + a[i][k] * b[k][j];
    return 0;
}

static double min_plus(MATRICES)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                if (a[i][k] + b[k][j] < c[i][j])
                    c[i][j] = a[i][k] + b[k][j];
    return 0;
}

static double distances(MATRICES)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++) {
                double gap = a[i][k] - b[j][k];
                c[i][j] += gap * gap;
            }
    return 0;
}

static double reads_its_own_result(MATRICES)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                c[i][j] += c[i][k] * b[k][j] / 1000;
    return 0;
}

static double nothing_shared(MATRICES)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                c[i][j] += a[i][j] * b[k][k];
    return 0;
}

int main(void)
{
    CHECK(product);
    CHECK(lower_half);
    CHECK(sums_of_differing_length);
    CHECK(summed_backward);
    CHECK(min_plus);
    CHECK(distances);
    CHECK(reads_its_own_result);
    CHECK(nothing_shared);
    return 0;
}
