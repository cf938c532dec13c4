// run: apply --passes 'run-ahead(size=4)'
// expect: fired run-ahead 2
// expect: contains __builtin_prefetch(&
// expect: refused nothing-to-do
#include "../../data/check.h"

typedef struct {
    double x, y, z;
} Point;

static Point points[32] = {{1, 2, 3}, {4, 5, 6}};

static double interpolated(int n)
{
    double sum = 0;
    const Point *low = NULL;
    int i, key = -1;
    for (i = n; i > 0; i -= 2) {
        key = keys[i];
        if (key == 30)
            low = &points[key - 1];
        else
            low = &points[key];
        const Point *high = low + 1;
        sum += high->x - low->x + low->y * low->z;
    }
    return sum + i + key + (low ? low->x : 0);
}

static double under_a_test(int n)
{
    const int *index = n > 8 ? keys : NULL;
    for (int i = 0; i < n; i++)
        if (index) {
            int at = 0;
            while (at < index[i])
                at += 3;
            a[at] += b[i];
        }
    return 0;
}

/* An index is valid only once the iteration before it has set it. */
static double changing_indices(int n)
{
    for (int i = 1; i < SIZE; i++)
        keys[i] = 1 << 30;
    for (int i = 0; i < n; i++) {
        keys[i + 1] = i;
        a[i] = b[keys[keys[i]]];
    }
    return 0;
}

static double carried(int n)
{
    int at = 0;
    for (int i = 0; i < n; i++) {
        at = keys[at + i];
        a[i] = b[at];
    }
    return 0;
}

int main(void)
{
    CHECK(interpolated);
    CHECK(under_a_test);
    CHECK(changing_indices);
    CHECK(carried);
}
