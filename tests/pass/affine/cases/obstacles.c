// run: apply --passes tile
// expect: fired tile 4
// expect: contains Sort the pieces
// expect: refused call
// expect: refused jump
// expect: refused volatile
// expect: refused moving-pointer
// expect: refused not-affine
// expect: refused alias
// expect: refused counter-used
// expect: refused directive
// expect: refused declaration
// expect: refused assumptions
// expect: refused empty
// run: apply --passes 'guard,guard'
// expect: fired guard
// expect: refused not-needed
#include "../../data/sizes.h"

static double row_pointers(MATRICES)
{
    double *rows[n];
    for (int i = 0; i < n; i++)
        rows[i] = a == b ? c[i / 2] : c[i];
    double **table = rows;
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
            table[i][j] = table[i][j] * 2 + i;
    return 0;
}

static double index_variables(MATRICES)
{
    double *flat = c[0];
    for (int i = 0; i < n; i++) {
        double *row = flat + i * n;
        for (int j = 0; j < n; j++) {
            const int at = i * n + j;
            row[j] = flat[at] + at;
        }
    }
    return 0;
}

static double rows_run_on(MATRICES)
{
    double *flat = c[0];
    const int half = n / 2;
    for (int i = 0; i < half; i++)
        for (int j = 0; j < n; j++)
            flat[i * half + j] = flat[i * half + j] / 2 + i;
    return 0;
}

static double calls(MATRICES)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            c[i][j] = rand() % 2;
    return 0;
}

static double leaves(MATRICES)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            if (a[i][j] > n)
                return j;
            c[i][j] = 0;
        }
    return 0;
}

static double watches(MATRICES)
{
    volatile double level = 1;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            c[i][j] = level;
    return 0;
}

static double walks(MATRICES)
{
    double *next = c[0];
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            *next++ = i;
    return 0;
}

static double doubles(MATRICES)
{
    for (int i = 1; i < n; i *= 2)
        for (int j = 0; j < n; j++)
            c[i][j] = 0;
    return 0;
}

static double follows_its_stores(MATRICES)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            c[i][j] = a[c[i][0] > 1e9][j];
    return 0;
}

static double gathers(MATRICES)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            c[i][j] = a[i * j % n][j];
    return 0;
}

static double reads_a_counter(MATRICES)
{
    int j = 0;
    for (int i = 0; i < n; i++) {
        for (j = 0; j < i; j++)
            c[i][j] = 0;
        c[i][i] = j;
    }
    return 0;
}

static double directed(MATRICES)
{
    for (int i = 0; i < n; i++)
#pragma GCC unroll 2
        for (int j = 0; j < n; j++)
            c[i][j] = 0;
    return 0;
}

static double remembers(MATRICES)
{
    for (int i = 0; i < n; i++) {
        double pair[2] = {1, 2};
        for (int j = 0; j < n; j++)
            c[i][j] = pair[j % 2];
    }
    return 0;
}

static double always_wraps(MATRICES)
{
    for (unsigned char i = 250; i < 255; i++)
        for (int j = 0; j < 1; j++)
            c[0][j] += (unsigned char)(i + 10) < 5 ? 1 : c[0][(unsigned char)(i + 10) * 0];
    return 0;
}

static double idles(MATRICES)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            ;
    return 0;
}

int main(void)
{
    CHECK(row_pointers);
    CHECK(index_variables);
    CHECK(rows_run_on);
    CHECK(calls);
    CHECK(leaves);
    CHECK(watches);
    CHECK(walks);
    CHECK(doubles);
    CHECK(gathers);
    CHECK(follows_its_stores);
    CHECK(reads_a_counter);
    CHECK(directed);
    CHECK(remembers);
    CHECK(always_wraps);
    CHECK(idles);
    return 0;
}
