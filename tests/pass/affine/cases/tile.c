// run: apply --passes 'tile(size=4)'
// expect: fired tile 4
// expect: refused dependence
// run: apply --passes 'tile(size=4:8,outer=16,separate=full,points=best,routine=transpose)'
// expect: fired tile 1
// expect: contains _block
// run: apply --passes 'tile(size=4:8:0,wavefront=true),parallelize'
// expect: fired tile
// expect: fired parallelize
// expect: contains wave
// run: apply --passes 'tile(separate=free)'
// expect: refused no-contraction
#include "../../data/sizes.h"

static double transpose(MATRICES)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            c[i][j] = a[j][i];
    return 0;
}

static double two_grids(MATRICES)
{
    for (int t = 0; t < n; t++) {
        for (int i = 1; i < n - 1; i++)
            for (int j = 1; j < n - 1; j++)
                b[i][j] = (a[i - 1][j] + a[i + 1][j] + a[i][j - 1] + a[i][j + 1]) / 4;
        for (int i = 1; i < n - 1; i++)
            for (int j = 1; j < n - 1; j++)
                a[i][j] = (b[i - 1][j] + b[i + 1][j] + b[i][j - 1] + b[i][j + 1]) / 4;
    }
    return 0;
}

static double in_place_sweeps(MATRICES)
{
    for (int t = 0; t < 5; t++)
        for (int i = 1; i < n - 1; i++)
            for (int j = 1; j < n - 1; j++)
                a[i][j] = (a[i - 1][j + 1] + a[i][j - 1] + a[i][j + 1] + a[i + 1][j - 1]) / 4;
    return 0;
}

static double red_black(MATRICES)
{
    for (int t = 0; t < n; t++)
        for (int colour = 0; colour < 2; colour++)
            for (int i = 1; i < n - 1; i++)
                for (int j = 1; j < n - 1; j++)
                    if ((i + j) % 2 == colour)
                        a[i][j] = (a[i - 1][j] + a[i + 1][j] + a[i][j - 1] + a[i][j + 1]) / 4;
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
    CHECK(transpose);
    CHECK(two_grids);
    CHECK(in_place_sweeps);
    CHECK(red_black);
    CHECK(running_value);
    return 0;
}
