// run: apply --passes inline
// expect: fired inline 11
#include "../../data/check.h"

static double product(double x, float y)
{
    return x * y;
}

static void add(double *to, const double *from, int i)
{
    double t = from[i];
    i++;
    to[i] += t;
}

static int clamp(int x)
{
    if (x < 3)
        return 3;
    if (x > 20)
        return 20;
    return x;
}

static double first_of_a(void)
{
    return a[0];
}

static int find(int key)
{
    for (int i = 0; i < SIZE; i++)
        if (keys[i] == key)
            return i;
    return -1;
}

static void swap_in(double *to, double x)
{
    to[0] = 1;
    to[1] = x;
}

typedef struct {
    int width;
    double *cells;
} Table;

static double cell(const Table *table, int i, int j)
{
    return table->cells[i * table->width + j];
}

static void smooth(double rows[][SIZE], int i)
{
    rows[i][1] = rows[i][0] + rows[i][2];
}

static double through_record(int n)
{
    Table table = {2, b}, *pointer = &table;
    for (int i = 0; i < n; i++)
        a[i] = cell(pointer, i, 1) + cell(&table, i, 0);
    return 0;
}

static double by_rows(int n)
{
    for (int i = 0; i < n; i++)
        smooth(grid, i);
    return 0;
}

static double expression(int n)
{
    for (int i = 0; i < n; i++)
        a[i] = 1 / product(b[i] + 1, c[i]);
    return 0;
}

static double statement(int n)
{
    for (int i = 0; i < n; i++)
        add(a, a, i);
    return 0;
}

static double early_returns(int n)
{
    for (int i = 0; i < n; i++) {
        int k = clamp(keys[i]);
        a[i] = k + clamp(i);
    }
    return 0;
}

static double by_value(int n)
{
    for (int i = 0; i < n; i++)
        swap_in(a, a[0]);
    return 0;
}

static double in_a_test(int n)
{
    for (int i = 0; i < n; i++)
        if (clamp(i) > 4)
            a[i] = 0;
    return 0;
}

static double side_effect(int n)
{
    int k = 0;
    for (int i = 0; i < n; i++)
        a[i] = product(k++, 2);
    return k;
}

static double hidden(int n)
{
    double a = 1;
    for (int i = 0; i < n; i++)
        a += first_of_a();
    return a;
}

static double searches(int n)
{
    for (int i = 0; i < n; i++)
        a[i] = find(i);
    return 0;
}

int main(void)
{
    CHECK(through_record);
    CHECK(by_rows);
    CHECK(expression);
    CHECK(statement);
    CHECK(early_returns);
    CHECK(by_value);
    CHECK(in_a_test);
    CHECK(side_effect);
    CHECK(hidden);
    CHECK(searches);
    return 0;
}
