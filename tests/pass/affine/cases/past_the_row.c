/* Subscripts that run past their row, or past their member. */
// run: apply --passes 'reverse'
// expect: fired reverse
// run: apply --passes 'interchange(order=j:i)'
// expect: fired interchange
// run: apply --passes 'distribute'
// expect: fired distribute
// run: apply --passes 'tile(size=2)'
// expect: fired tile
// run: apply --passes 'unroll-jam(factor=2)'
// expect: fired unroll-jam
// run: apply --passes 'scalar-replace'
// expect: fired scalar-replace
#include <stdio.h>
#include <stdlib.h>
#define SHOW(value) printf("%s %g\n", __func__, (double)(value))
#define N 4
static volatile int sizes[] = {4, 8, 12};
static double a[6][N], cube[3][2][N];
static struct { double x[N], y[N], z[N]; } s, many[3];

static double total(const double *values, int count)
{
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum = sum * 1.5 + values[i];
    return sum;
}

static void fill(double *values, int count)
{
    for (int i = 0; i < count; i++)
        values[i] = i + 1;
}

static void whole_matrix(void)
{
    int n = sizes[2];
    fill((double *)&a, sizeof a / sizeof(double));
    for (int k = 0; k < n; k++)
        a[0][k] = a[1][k] * 2;
    SHOW(total((double *)&a, sizeof a / sizeof(double)));
}

static void literal_count(void)
{
    const int step = 2;
    fill((double *)&a, sizeof a / sizeof(double));
    for (int k = 0; k < 12; k++)
        a[0][k] = a[1][k] * step;
    SHOW(total((double *)&a, sizeof a / sizeof(double)));
}

static void long_rows(void)
{
    int n = sizes[1];
    fill((double *)&a, sizeof a / sizeof(double));
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < n; j++)
            a[i][j] = a[i][j] * 2 + i;
    SHOW(total((double *)&a, sizeof a / sizeof(double)));
}

static void rows_that_fit(void)
{
    int n = sizes[0];
    fill((double *)&a, sizeof a / sizeof(double));
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < n; j++)
            a[i][j] = a[i][j] * 2 + i * n;
    SHOW(total((double *)&a, sizeof a / sizeof(double)));
}

static void one_past(void)
{
    int n = sizes[0];
    fill((double *)&a, sizeof a / sizeof(double));
    for (int i = 0; i < 4; i++)
        for (int j = 0; j <= n; j++)
            a[i][j] = a[i][j] * 2 + j;
    SHOW(total((double *)&a, sizeof a / sizeof(double)));
}

static void one_before(void)
{
    int n = sizes[0];
    fill((double *)&a, sizeof a / sizeof(double));
    for (int i = 1; i < 5; i++)
        for (int j = 0; j < n; j++)
            a[i][j] = a[i][j - 1] * 2;
    SHOW(total((double *)&a, sizeof a / sizeof(double)));
}

static void under_a_test(void)
{
    int n = sizes[1];
    fill((double *)&a, sizeof a / sizeof(double));
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < n; j++)
            if (cube[0][0][0] < i + j + 1.5)
                a[i][j] = a[i][j] * 2 + i;
    SHOW(total((double *)&a, sizeof a / sizeof(double)));
}

static void through_a_table(void)
{
    int at[4] = {4, 1, 6, 3};
    fill((double *)&a, sizeof a / sizeof(double));
    for (int i = 0; i < 4; i++)
        a[i][at[i] + 1] = a[i][at[i] + 1] * 2 + a[i][1];
    SHOW(total((double *)&a, sizeof a / sizeof(double)));
}

static void by_remainder(void)
{
    int n = sizes[1];
    fill((double *)&a, sizeof a / sizeof(double));
    for (int i = 0; i < 4; i++)
        a[i][(i + 4) % n] = a[i][i] + a[i][1] * 2;
    SHOW(total((double *)&a, sizeof a / sizeof(double)));
}

static void two_statements(void)
{
    int n = sizes[1];
    fill((double *)&a, sizeof a / sizeof(double));
    for (int k = 0; k < n; k++) {
        a[1][k] += 1;
        a[0][k] *= 2;
        a[1][k] *= a[0][k];
    }
    SHOW(total((double *)&a, sizeof a / sizeof(double)));
}

static void fixed_element(void)
{
    int n = sizes[1];
    fill((double *)&a, sizeof a / sizeof(double));
    for (int k = 0; k < n; k++) {
        a[0][k] += 3;
        a[3][0] += a[1][1] * n;
    }
    SHOW(total((double *)&a, sizeof a / sizeof(double)));
}

static void repeated_read(void)
{
    int n = sizes[1];
    fill((double *)&a, sizeof a / sizeof(double));
    for (int k = 4; k < n; k++) {
        a[4][k - 4] = a[1][k - 4] * n;
        a[0][k] = 7;
        a[5][k - 4] = a[1][k - 4] * n;
    }
    SHOW(total((double *)&a, sizeof a / sizeof(double)));
}

static void three_dimensions(void)
{
    int n = sizes[0];
    fill((double *)&cube, sizeof cube / sizeof(double));
    for (int j = 0; j < n; j++)
        cube[0][j][1] = cube[1][j][1] * 2;
    SHOW(total((double *)&cube, sizeof cube / sizeof(double)));
}

static void pointer_to_rows(void)
{
    int n = sizes[2];
    double(*p)[N] = a;
    fill((double *)&a, sizeof a / sizeof(double));
    for (int k = 0; k < n; k++)
        p[0][k] = p[1][k] * 2;
    SHOW(total((double *)&a, sizeof a / sizeof(double)));
}

static void variable_rows(void)
{
    int n = sizes[0];
    double(*p)[n] = a;
    fill((double *)&a, sizeof a / sizeof(double));
    for (int k = 0; k < 3 * n; k++)
        p[0][k] = p[1][k] * 2;
    SHOW(total((double *)&a, sizeof a / sizeof(double)));
}

static void changed_width(void)
{
    int n = sizes[0];
    double(*p)[n] = a;
    n *= 3;
    fill((double *)&a, sizeof a / sizeof(double));
    for (int k = 0; k < n; k++)
        p[0][k] = p[1][k] * 2;
    SHOW(total((double *)&a, sizeof a / sizeof(double)));
}

static void extent_one(void)
{
    int n = sizes[1];
    double(*p)[1] = (double(*)[1])a;
    fill((double *)&a, sizeof a / sizeof(double));
    for (int k = 0; k < n; k++)
        p[0][k] = p[1][k] * 2;
    SHOW(total((double *)&a, sizeof a / sizeof(double)));
}

static void by_dereference(void)
{
    int n = sizes[2];
    fill((double *)&a, sizeof a / sizeof(double));
    for (int k = 0; k < n; k++)
        (*a)[k] = a[1][k] * 2;
    SHOW(total((double *)&a, sizeof a / sizeof(double)));
}

static void next_member(void)
{
    int n = sizes[1];
    fill((double *)&s, sizeof s / sizeof(double));
    for (int k = 0; k < n; k++)
        s.x[k] = s.y[k] * 2;
    SHOW(total((double *)&s, sizeof s / sizeof(double)));
}

static void read_into_next_member(void)
{
    int n = sizes[0];
    fill((double *)&s, sizeof s / sizeof(double));
    for (int k = 0; k < n; k++)
        s.y[k] = s.x[k + 3] * 2;
    SHOW(total((double *)&s, sizeof s / sizeof(double)));
}

static void next_structure(void)
{
    int n = sizes[2];
    fill((double *)&many, sizeof many / sizeof(double));
    for (int k = 0; k < n + 4; k++)
        many[0].x[k] = many[1].x[k] * 2;
    SHOW(total((double *)&many, sizeof many / sizeof(double)));
}

int main(void)
{
    whole_matrix();
    literal_count();
    long_rows();
    rows_that_fit();
    one_past();
    one_before();
    under_a_test();
    through_a_table();
    by_remainder();
    two_statements();
    fixed_element();
    repeated_read();
    three_dimensions();
    pointer_to_rows();
    variable_rows();
    changed_width();
    extent_one();
    by_dereference();
    next_member();
    read_into_next_member();
    next_structure();
    return 0;
}
