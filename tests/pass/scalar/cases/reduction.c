// run: apply --passes reduction
// expect: fired reduction 3
// expect: refused nothing-to-do
#include "../../data/check.h"

static double place_of_largest(int n)
{
    double most = 0.5;
    int at = -1, i;
    a[1] = NAN;
    for (i = 0; i < n; i++)
        if (a[i] > most) {
            most = a[i];
            at = i;
        }
    return most + at * 100 + i * 10000;
}

static double place_in_grid(int n)
{
    double least = 9;
    int row = 0, column = 0;
    for (int i = 1; i < n; i++)
        for (int j = n; j > 0; j--)
            if (least > grid[i][j]) {
                row = i;
                least = grid[i][j];
                column = j;
            }
    return least + row * 100 + column * 10000;
}

static double last_match(int n)
{
    int last = -1;
    for (int i = 0; i < n; i++)
        if (b[i] > 1)
            last = i;
    return last;
}

static double counts_records(int n)
{
    double most = -9;
    int records = 0;
    for (int i = 0; i < n; i++)
        if (a[i] > most) {
            most = a[i];
            records++;
        }
    return records;
}

int main(void)
{
    CHECK(place_of_largest);
    CHECK(place_in_grid);
    CHECK(last_match);
    CHECK(counts_records);
    return 0;
}
