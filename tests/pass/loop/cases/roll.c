// run: apply --passes 'roll(least=4)'
// expect: fired roll 2
// expect: contains z[i][across][along] = 2 * x[i - 1][along][across]
// expect: refused dependence
// expect: refused nothing-to-do
#include "../../data/sizes.h"

static double odd_diagonal(MATRICES)
{
    const int blocks = n * n / 9;
    double (*x)[3][3] = (void *)a, (*y)[3][3] = (void *)b, (*z)[3][3] = (void *)c;
    for (int i = 1; i < blocks; i++) {
        z[i][0][0] = 2 * x[i - 1][0][0] + n;
        z[i][0][1] = 2 * x[i - 1][1][0];
        z[i][0][2] = 2 * x[i - 1][2][0];
        z[i][1][0] = 2 * x[i - 1][0][1];
        z[i][1][1] = 2 * x[i - 1][1][1] + n;
        z[i][1][2] = 2 * x[i - 1][2][1];
        z[i][2][0] = 2 * x[i - 1][0][2];
        z[i][2][1] = 2 * x[i - 1][1][2];
        z[i][2][2] = 2 * x[i - 1][2][2] + n;
    }
    return 0;
}

static double updates(MATRICES)
{
    const int blocks = n * n / 9;
    double (*x)[3][3] = (void *)a, (*y)[3][3] = (void *)b, (*z)[3][3] = (void *)c;
    for (int i = 1; i < blocks; i++) {
        z[i][0][0] -= x[i][0][0] * y[i][0][0];
        z[i][0][1] -= x[i][0][0] * y[i][0][1];
        z[i][0][2] -= x[i][0][0] * y[i][0][2];
        z[i][1][0] -= x[i][1][0] * y[i][0][0];
        z[i][1][1] -= x[i][1][0] * y[i][0][1];
        z[i][1][2] -= x[i][1][0] * y[i][0][2];
        z[i][2][0] -= x[i][2][0] * y[i][0][0];
        z[i][2][1] -= x[i][2][0] * y[i][0][1];
        z[i][2][2] -= x[i][2][0] * y[i][0][2];
    }
    return 0;
}

/* An update cannot be made in vain. */
static double odd_update(MATRICES)
{
    const int blocks = n * n / 9;
    double (*x)[3][3] = (void *)a, (*y)[3][3] = (void *)b, (*z)[3][3] = (void *)c;
    for (int i = 1; i < blocks; i++) {
        z[i][0][0] -= x[i][0][0] + n;
        z[i][0][1] -= x[i][0][1];
        z[i][0][2] -= x[i][0][2];
        z[i][1][0] -= x[i][1][0];
        z[i][1][1] -= x[i][1][1] + n;
        z[i][1][2] -= x[i][1][2];
        z[i][2][0] -= x[i][2][0];
        z[i][2][1] -= x[i][2][1];
        z[i][2][2] -= x[i][2][2] + n;
    }
    return 0;
}

/* The loops would read elements that the source does not. */
static double odd_reads(MATRICES)
{
    const int blocks = n * n / 9;
    double (*x)[3][3] = (void *)a, (*y)[3][3] = (void *)b, (*z)[3][3] = (void *)c;
    for (int i = 1; i < blocks; i++) {
        z[i][0][0] = 1;
        z[i][0][1] = x[i][0][1];
        z[i][0][2] = x[i][0][2];
        z[i][1][0] = x[i][1][0];
        z[i][1][1] = 1;
        z[i][1][2] = x[i][1][2];
        z[i][2][0] = x[i][2][0];
        z[i][2][1] = x[i][2][1];
        z[i][2][2] = 1;
    }
    return 0;
}

static double transposes_in_place(MATRICES)
{
    const int blocks = n * n / 9;
    double (*x)[3][3] = (void *)a, (*y)[3][3] = (void *)b, (*z)[3][3] = (void *)c;
    for (int i = 1; i < blocks; i++) {
        z[i][0][0] = z[i][0][0] + 1;
        z[i][1][0] = z[i][0][1] + 1;
        z[i][2][0] = z[i][0][2] + 1;
        z[i][0][1] = z[i][1][0] + 1;
        z[i][1][1] = z[i][1][1] + 1;
        z[i][2][1] = z[i][1][2] + 1;
        z[i][0][2] = z[i][2][0] + 1;
        z[i][1][2] = z[i][2][1] + 1;
        z[i][2][2] = z[i][2][2] + 1;
    }
    return 0;
}

int main(void)
{
    CHECK(odd_diagonal);
    CHECK(updates);
    CHECK(odd_update);
    CHECK(odd_reads);
    CHECK(transposes_in_place);
    return 0;
}
