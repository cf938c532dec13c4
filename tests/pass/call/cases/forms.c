// Output arguments, local arrays, nested calls, returns in loops, and calls under conditions.
// run: apply --passes inline
// expect: fired inline 14
// expect: lacks split(a
// expect: contains lo = v2 * 0.25
// expect: contains grid[i][k2]
// expect: contains = grid[i];
// expect: remark 'next' cannot run before the rest of this statement
// expect: remark 'factorial' is recursive
// run: apply --passes 'inline(outside=true,callee=shift)'
// expect: fired inline 2
#include "../../data/check.h"

typedef struct {
    double x, y;
    int visits;
} Point;

static int counter;

static void split(double v, double *low, double *high)
{
    *low = v * 0.25;
    *high = v * 0.75;
}

static void cross(const double *u, const double *v, double *w)
{
    w[0] = u[1] * v[2] - u[2] * v[1];
    w[1] = u[2] * v[0] - u[0] * v[2];
    w[2] = u[0] * v[1] - u[1] * v[0];
}

static double norm(double x, double y)
{
    double t[3] = {x * x, y * y}, low, high;
    split(t[0], &low, &high);
    return low + t[1] + t[2] * high;
}

static double total(const double *v, int count)
{
    double s = 0;
    for (int k = 0; k < count; k++)
        s += v[k];
    return s;
}

static int locate(double x)
{
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 5; j++)
            if (grid[i][j] > x)
                return i * 5 + j;
    return -1;
}

static double pick(int kind, double x)
{
    switch (kind) {
    case 0:
        return x;
    case 1:
        x = -x;
        break;
    default:
        return 2;
    }
    return x * 3;
}

static int next(void)
{
    return ++counter;
}

static void visit(Point *point, double *flag)
{
    point->x += point->y;
    point->visits++;
    if (flag)
        *flag = point->x;
}

static void advance(int *at, double *slot)
{
    *at += 1;
    *slot = *at;
}

static int factorial(int k)
{
    if (k < 2)
        return 1;
    return k * factorial(k - 1);
}

static void shift(int n, double *to, const double *from)
{
    for (int i = 0; i < n; i++)
        to[i] = from[i + 1];
}

static double outputs(int n)
{
    for (int i = 0; i < n; i++) {
        double lo, hi;
        split(a[i], &lo, &hi);
        b[i] = lo * hi + norm(lo, c[i]);
    }
    return 0;
}

static double rows(int n)
{
    for (int i = 0; i < n / 2; i++) {
        cross(&a[3 * i], b + 3 * i, &a[3 * i + 1]);
        c[i] = total(grid[i], SIZE);
        d[i] = total(grid[i], n);
    }
    return 0;
}

static double searches(int n)
{
    for (int i = 0; i < n; i++) {
        keys[i] = locate(a[i]);
        b[i] = pick(i % 3, pick(i % 2, b[i]));
    }
    return 0;
}

static double conditions(int n)
{
    counter = 0;
    for (int i = 0; i < n; i++) {
        if (a[i] > 0 && next() % 2)
            b[i] = 1;
        else if (locate(b[i]) > 2 || next() > 9)
            b[i] = 2;
        c[i] = i > 3 ? total(&a[i - 4], 4) : pick(next(), 1);
    }
    return counter;
}

static double orders(int n)
{
    counter = 0;
    for (int i = 0; i < n; i++)
        a[i] = next() - counter;
    for (int i = 0; i < n; i++)
        b[i] = factorial(i % 6);
    return 0;
}

static double moving_places(int n)
{
    Point points[2] = {{1, 2, 0}, {3, 4, 0}};
    int at = 0;
    for (int i = 0; i < n; i++) {
        visit(&points[i % 2], NULL);
        visit(points, &a[i]);
        advance(&at, &b[at]);
        advance(&keys[keys[0] % 2], &c[keys[0]]);
    }
    return points[0].x + points[1].visits + at;
}

static double straight(int n)
{
    shift(n, a, b);
    shift(n, b, a + 1);
    return 0;
}

int main(void)
{
    CHECK(outputs);
    CHECK(rows);
    CHECK(searches);
    CHECK(conditions);
    CHECK(orders);
    CHECK(moving_places);
    CHECK(straight);
    return 0;
}
