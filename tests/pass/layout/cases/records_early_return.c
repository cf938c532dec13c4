// run: apply --passes split-records
// expect: fired split-records 1
// expect: lacks = clamped(
// expect: lacks = side_of(
#include <stdio.h>

typedef struct { double x, y; } Point;

/* In both, a side of a branch returns on some of its paths only. */
static int side_of(Point p)
{
    if (p.x > 1)
        return 1;
    else if (p.x < -1)
        return -1;
    return 0;
}

static Point clamped(Point p)
{
    if (p.x > 0) {
        if (p.y > 0)
            return p;
        p.y = 0;
    }
    p.x = 0;
    return p;
}

static void classify(int n, double *out)
{
    for (int i = 0; i < n; i++) {
        Point p = {i / 2 - 3, i % 2 ? 5 : -5};
        int side = side_of(p);
        p = clamped(p);
        out[i] = 1000 * side + 10 * p.x + p.y;
    }
}

int main(void)
{
    double out[14];
    classify(14, out);
    for (int i = 0; i < 14; i++)
        printf("%g\n", out[i]);
}
