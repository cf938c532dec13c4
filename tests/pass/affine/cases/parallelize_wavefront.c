// run: apply --passes 'tile(size=4:4:0,wavefront=true),parallelize'
// expect: fired parallelize
// expect: lacks (double)
#include "../../data/check.h"

static double relaxes(int n)
{
    for (int t = 0; t < n; t++)
        for (int i = 1; i < n; i++)
            for (int j = 1; j < n; j++)
                grid[i][j] = (grid[i - 1][j] + grid[i + 1][j] + grid[i][j - 1]) / 3;
    return 0;
}

int main(void)
{
    CHECK(relaxes);
    return 0;
}
