// Pointers that are subscripted through index arrays are checked by a scan, once for all steps.
// Each kernel is also called with arrays that overlap.
// run: apply --passes guard,vectorize
// expect: fired guard 8
// expect: contains if (0 < steps)
// expect: remark 'y' and 'x' may be the same memory, and no run-time check can tell
// run: apply --passes 'guard,distribute,interchange,unroll-jam(factor=2),vectorize'
// expect: fired guard
#include "../../../pass/data/check.h"

typedef struct {
    int rows, *start, *column;
    double *value, *spare;
} Matrix;

static double table[SIZE];

void gather(int n, int steps, double *y, const double *x, const int *index)
{
    for (int t = 0; t < steps; t++)
        for (int i = 0; i < n; i++)
            y[i] += x[index[i]];
}

void product(const Matrix *m, const double *x, double *y)
{
    for (int i = 0; i < m->rows; i++) {
        double sum = 0;
        for (int k = m->start[i]; k < m->start[i + 1]; k++)
            sum += m->value[k] * x[m->column[k]];
        y[i] = sum;
    }
}

void under_a_test(int n, double *y, const double *x, const int *index)
{
    int j;
    for (int i = 0; i < n; i++) {
        j = index[i];
        y[i] = 0;
        for (int k = 0; k < 2; k++) {
            if (y[i] + x[j] < 0)
                continue;
            y[i] += x[2 * j + k];
        }
    }
}

void integers(int n, int *to, const int *from, const int *index)
{
    for (int i = 0; i < n; i++)
        to[i] = from[index[i]];
}

void named(int n, double *y, const int *index)
{
    for (int i = 0; i < n; i++)
        y[i] = table[index[i]] + 1;
}

void member_under_a_test(const Matrix *m, double *y)
{
    for (int i = 0; i < m->rows; i++)
        if (y[i] > 0)
            y[i] = m->spare[i];
}

void running(int n, int at, double *y, const double *x, const int *index)
{
    for (int i = 0; i < n; i++) {
        at += index[i] % 2;
        y[i] = x[at];
    }
}

void guarded_index(int n, double *y, const double *x, const int *index)
{
    for (int i = 0; i < n; i++)
        if (index)
            y[i] = x[index[i]];
}

// The index array may be short, so it cannot be read where the test fails.
void unknown_test(int n, double *y, const double *x, const int *index)
{
    for (int i = 0; i < n; i++)
        if (y[i] > 100)
            y[i] = x[index[i]];
}

static double all(int n)
{
    int start[SIZE], numbers[SIZE], one = 0;
    Matrix m = {n, start, keys, c, d};
    for (volatile int i = 0; i < SIZE; i++)
        table[i] = numbers[i] = start[i] = i / 2 * 2;
    for (volatile int shift = 0; shift < 40; shift += 13) {
        double *y = shift ? a + shift - 13 : b;
        gather(n, shift % 3, y, a, keys);
        product(&m, a, y);
        under_a_test(n, y, a, keys);
        integers(n, keys + shift, keys, start);
        integers(n, numbers + shift, keys, numbers);
        named(n, table + shift, keys);
        m.spare = shift ? a : d;
        member_under_a_test(&m, y);
        running(n, 3, y, a, keys);
        guarded_index(n, y, a, shift % 2 ? keys : NULL);
    }
    unknown_test(n, d, c, &one);
    return table[20] + table[45] + numbers[30];
}

int main(void)
{
    CHECK(all);
    return 0;
}
