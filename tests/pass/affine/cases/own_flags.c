// flags: -O2
// run: apply --passes register-tile
// expect: fired register-tile
// expect: contains #pragma GCC ivdep
// expect: lacks omp simd
// run: apply --passes register-tile --cc clang-19
// expect: contains #pragma clang loop
#include "../../data/sizes.h"

static double product(MATRICES)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                c[i][j] += a[i][k] * b[k][j];
    return 0;
}

int main(void)
{
    CHECK(product);
    return 0;
}
