// run: apply --passes prefetch-search
// expect: fired prefetch-search 3
// expect: refused nothing-to-do
#include "../../data/check.h"

static double between(int n)
{
    long low = 0, high = n, length = high - low;
    while (length > 1) {
        long middle = low + length / 2;
        if (c[middle] > 2)
            high = middle;
        else
            low = middle;
        length = high - low;
    }
    return low;
}

static double exact(int n)
{
    static const struct { int key; double value; } table[5] = {{1, 2}, {3, 4}, {5, 6}, {8, 7}, {9, 1}};
    int low = 0, high = 4, middle;
    while (low <= high) {
        middle = (low + high) >> 1;
        if (table[middle].key == n)
            return table[middle].value;
        else if (table[middle].key < n)
            low = middle + 1;
        else
            high = middle - 1;
    }
    return -1;
}

/* The side that is never taken would overflow. */
static double lopsided(int n)
{
    int at = 0, far = INT_MAX;
    for (int step = 0; step < n; step++)
        if (c[at] > 0)
            at = at + 1;
        else
            at = at + far;
    return at;
}

static double following_links(int n)
{
    int at = 0;
    while (n-- > 0)
        if (a[at] > 0)
            at = keys[at];
        else
            at = keys[at + 1];
    return at;
}

int main(void)
{
    CHECK(between);
    CHECK(exact);
    CHECK(lopsided);
    CHECK(following_links);
}
