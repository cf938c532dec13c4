// The loops of inlined routines are brought together and fused. Memory from malloc needs no check,
// unless its pointer has gone somewhere.
// run: apply --passes 'inline,adjoin(routine=steps),fuse(routine=steps,equal-sizes=true)'
// expect: fired adjoin 1
// expect: remark fused 3 pairs
// expect: contains table->count == n
// expect: lacks (size_t)&r[
// run: apply --passes 'inline,adjoin(routine=chained),fuse(routine=chained)'
// expect: remark adjoin: found no statement
// run: apply --passes 'vectorize(routine=stored),vectorize(routine=lent),vectorize(routine=copied)'
// expect: fired vectorize 3
// expect: contains &stored_at[
// expect: contains &lent_to[
// expect: contains &copied_to[
#include "../../data/check.h"

#include <stdlib.h>

typedef struct {
    int count;
    double *cells;
} Table;

static double dot(int n, const double *x, const double *y)
{
    double s = 0;
    for (int i = 0; i < n; i++)
        s += x[i] * y[i];
    return s;
}

static void axpy(int n, double by, const double *x, double *y)
{
    for (int i = 0; i < n; i++)
        y[i] += by * x[i];
}

static void load(const Table *table, double *y)
{
    for (int i = 0; i < table->count; i++)
        y[i] = table->cells[i];
}

static double steps(const Table *table, int n)
{
    double *r = calloc(SIZE, sizeof *r), *q = calloc(SIZE, sizeof *q), total = 0, last = 1;
    for (int t = 0; t < 3; t++) {
        load(table, q);
        axpy(n, -last, q, r);
        last = dot(n, r, q) / 64;
        total += dot(n, r, r);
    }
    free(r);
    free(q);
    return total + last;
}

static double chained(int n)
{
    for (int t = 0; t < 3; t++)
        axpy(n, dot(n, a, b) / 64, b, a);
    return 0;
}

static double stored(Table *table, int n)
{
    double *stored_at = calloc(SIZE, sizeof(double));
    table->cells = stored_at + 1;
    for (int i = 0; i < n; i++)
        table->cells[i] = stored_at[i] + 1;
    const double result = stored_at[3];
    free(stored_at);
    return result;
}

static void keep(Table *table, double *cells)
{
    table->cells = cells;
}

static double lent(Table *table, int n)
{
    double *lent_to = calloc(SIZE, sizeof(double));
    keep(table, &lent_to[1]);
    for (int i = 0; i < n; i++)
        table->cells[i] = lent_to[i] + 1;
    const double result = lent_to[3];
    free(lent_to);
    return result;
}

static double copied(int n)
{
    double *copied_to = calloc(SIZE, sizeof(double)), *next = n % 2 ? copied_to + 1 : a;
    for (int i = 0; i < n; i++)
        next[i] = copied_to[i] + 1;
    const double result = copied_to[3];
    free(copied_to);
    return result;
}

static double all(int n)
{
    Table table = {n + (n > 8), c};
    const double result = steps(&table, n);
    return result + stored(&table, n) + lent(&table, n) + copied(n);
}

int main(void)
{
    CHECK(all);
    CHECK(chained);
    return 0;
}
