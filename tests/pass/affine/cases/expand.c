// run: apply --passes expand
// expect: fired expand 4
// expect: contains c[i][j] += a[i][k] * b[k][j]
// expect: contains row_each
// expect: refused no-temporary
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

static double target_is_read_meanwhile(MATRICES)
{
    for (int i = 0; i < n; i++) {
        double sum = 0;
        for (int k = 0; k < n; k++)
            sum += c[0][k];
        c[0][i] = sum / n;
    }
    return 0;
}

static double last_value_is_read(MATRICES)
{
    double sum = -1;
    for (int i = 1; i < n; i++) {
        sum = 0;
        for (int k = 0; k < n; k++)
            sum += a[i][k];
        c[i][0] = sum;
    }
    return sum;
}

static double scratch_row(MATRICES)
{
    double *row = c[0];
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++)
            row[j] = a[i][j] * 2;
        for (int j = 0; j < n; j++)
            a[i][j] = row[n - 1 - j];
    }
    return 0;
}

static double running_value(MATRICES)
{
    double h = 0;
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
            h = h / 2 + a[i][j];
    return h;
}

int main(void)
{
    CHECK(product);
    CHECK(target_is_read_meanwhile);
    CHECK(last_value_is_read);
    CHECK(scratch_row);
    CHECK(running_value);
    return 0;
}
