// run: apply --passes distribute
// expect: fired distribute 2
// expect: refused dependence
// expect: refused one-statement
// run: apply --passes 'distribute(keep=bodies)'
// expect: fired distribute 1
// run: apply --passes 'distribute(keep=outer)'
// expect: fired distribute 1
#include "../../data/sizes.h"

static double needs_reordering(MATRICES)
{
    for (int i = 1; i < n; i++) {
        a[0][i] = b[0][i - 1];
        b[0][i] = c[0][i] + 1;
    }
    return 0;
}

static double imperfect(MATRICES)
{
    for (int i = 0; i < n; i++) {
        c[i][0] = 0;
        for (int j = 0; j < n; j++)
            c[i][0] += a[i][j];
    }
    return 0;
}

static double alone(MATRICES)
{
    for (int i = 0; i < n; i++)
        c[0][i] = 1;
    return 0;
}

static double cycle(MATRICES)
{
    for (int i = 1; i < n; i++) {
        a[0][i] = b[0][i - 1];
        b[0][i] = a[0][i] + 1;
    }
    return 0;
}

int main(void)
{
    CHECK(needs_reordering);
    CHECK(imperfect);
    CHECK(alone);
    CHECK(cycle);
    return 0;
}
