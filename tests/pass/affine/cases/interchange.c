// run: apply --passes interchange
// expect: fired interchange 5
// expect: contains AT(i, j)
// expect: refused dependence
// expect: refused imperfect
// expect: refused already-best
// run: apply --passes 'interchange(order=x:y)'
// expect: refused no-such-loop
#include "../../data/sizes.h"

#define AT(i, j) flat[(i) * n + (j)]

static double by_columns(MATRICES)
{
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
            c[i][j] = a[i][j] + j;
    return 0;
}

static double triangle(MATRICES)
{
    for (int j = 0; j < n; j++)
        for (int i = j; i < n; i++)
            c[i][j] += 1;
    return 0;
}

static double flattened_in_a_macro(MATRICES)
{
    double *flat = c[0];
    for (int j = 0; j < n; j++)
        for (int i = n - 1; i >= 0; i--)
            AT(i, j) = AT(i, j) * 2 + i;
    return 0;
}

static double unsigned_countdown(MATRICES)
{
    for (size_t j = n; j-- > 0;)
        for (size_t i = 0; i + 1 < (size_t)n; i++)
            c[i][j] += c[i + 1][j] + (i - j) % 3;
    return 0;
}

static double counters_are_read(MATRICES)
{
    int i = -1, j = -2;
    for (j = 1; j < n; j++)
        for (i = j; i < n; i += 2)
            c[i][j] = 3;
    return i * 100 + j;
}

static double against_the_diagonal(MATRICES)
{
    for (int j = 1; j < n; j++)
        for (int i = 0; i < n - 1; i++)
            c[i][j] = c[i + 1][j - 1] + 1;
    return 0;
}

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

static double by_rows(MATRICES)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            c[i][j] = 1;
    return 0;
}

int main(void)
{
    CHECK(by_columns);
    CHECK(triangle);
    CHECK(flattened_in_a_macro);
    CHECK(unsigned_countdown);
    CHECK(counters_are_read);
    CHECK(against_the_diagonal);
    CHECK(product);
    CHECK(by_rows);
    return 0;
}
