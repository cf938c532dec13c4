// run: apply --passes distribute
// expect: fired distribute 1
// expect: refused counter-used
#include "../../data/sizes.h"

static double shared_counter(MATRICES)
{
    int i, j;
    for (i = 0; i < n; i++) {
        for (j = 0; j < n; j++)
            c[i][j] += 1;
        if (a[i][0] > 0.5)
            for (j = 0; j < n; j++)
                b[i][j] += c[i][j];
    }
    return 0;
}

/* Which loop leaves the counter's last value depends on the data. */
static double read_afterwards(MATRICES)
{
    int i, j = -1;
    for (i = 0; i < n; i++) {
        for (j = 0; j < n; j++)
            c[i][j] += 1;
        if (a[i][0] > 0.5)
            for (j = 0; j < i; j++)
                b[i][j] += c[i][j];
    }
    return j;
}

int main(void)
{
    CHECK(shared_counter);
    CHECK(read_afterwards);
    return 0;
}
