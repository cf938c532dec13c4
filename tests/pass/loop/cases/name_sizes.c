// run: apply --passes 'tile(size=8:4),name-sizes'
// expect: fired name-sizes 1
// expect: contains i_tile += i_tile_size
// expect: contains j_tile + j_tile_size
// run: apply --passes 'tile(size=4),vectorize,name-sizes'
// expect: contains j_tile += tile_size
// run: apply --passes name-sizes
// expect: refused not-applicable
#include "../../data/sizes.h"

static double transpose(MATRICES)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            c[i][j] = a[j][i] + b[i][j];
    return 0;
}

int main(void)
{
    CHECK(transpose);
    return 0;
}
