// run: apply --passes 'split-scratch,parallelize(least-work=0, routine=smooth),split-lanes(width=4, routine=smooth)' --threads 2
// expect: fired split-scratch 1
// expect: fired parallelize 1
// expect: fired split-lanes 1
// expect: refused live-out
// expect: refused nothing-to-do
#include "../../data/check.h"

static double smooth(int n)
{
    double near[3];
    int i, k, s;
    for (k = 0; k < n; k++)
        for (i = 0; i < n; i++) {
            for (s = 0; s < 3; s++)
                near[s] = c[i + s] + a[k];
            grid[k][i] = exp((near[0] + near[1] + near[2]) / 3);
        }
    return 0;
}

static double read_later(int n)
{
    double pair[2] = {0, 0};
    for (int i = 0; i < n; i++) {
        pair[0] = a[i];
        pair[1] = b[i];
        c[i] = pair[0] * pair[1];
    }
    return pair[1];
}

static double carried(int n)
{
    double pair[2] = {0, 0};
    for (int i = 0; i < n; i++) {
        pair[1] = pair[0];
        pair[0] = a[i];
        c[i] = pair[0] * pair[1];
    }
    return 0;
}

int main(void)
{
    CHECK(smooth);
    CHECK(read_later);
    CHECK(carried);
    return 0;
}
