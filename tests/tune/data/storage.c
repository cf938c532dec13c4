/* Nests over data that is stored in every way that a capture has to keep. */
#include <stdio.h>
#include <stdlib.h>

#define N 24
#define STEPS 2

struct mesh {
    struct {
        int rows, columns;
    } size;
    double *value;
};

static double field[N][N], weights[N];

static double __attribute__((const)) twice(double x)
{
    return 2 * x;
}

static void members(struct mesh *m)
{
    for (int i = 0; i < m->size.rows; i++)
        for (int j = 0; j < m->size.columns; j++)
            m->value[i * m->size.columns + j] += twice(j);
}

static void table(int n, double **rows)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            rows[i][j] += i + 1;
}

static void objects(void)
{
    typedef float narrow;
    enum { EDGE = 1 };
    narrow local[N];
    for (int j = 0; j < N; j++)
        local[j] = (narrow)j;
#define AT(i, j) field[i][j]
    for (int i = EDGE; i < N; i++)
        for (int j = 0; j < N; j++)
            AT(i, j) += weights[i] + local[j];
#undef AT
}

/* Called with arrays that overlap, one of them through a pointer that lies before its storage. */
static void overlap(int n, double *to, const double *from)
{
    for (int i = 1000; i < 1000 + n; i++)
        to[i - 1000] += from[i];
}

static double result(int rows, int n, double a[rows][n])
{
    double sum = 1;
    int i, j;
    for (i = 0; i < rows; i++)
        for (j = 0; j < n; j++)
            sum += a[i][j];
    return sum;
}

static void sizes(int n, double *x)
{
    for (int i = 0; i < n; i++)
        x[i] += 1 / (x[i] + 2);
}

int main(void)
{
    double *data = malloc(sizeof(double) * 40000), *rows[N], total = 0;
    for (int i = 0; i < 40000; i++)
        data[i] = i % 13 + 1;
    for (int i = 0; i < N; i++) {
        rows[i] = calloc(N, sizeof(double));
        weights[i] = i + 1;
    }
    members(&(struct mesh){{N, N + 1}, data});
    table(N, rows);
    objects();
    overlap(30, data + 1, data - 1000);
    total += result(3, N, (double(*)[N])data);
    for (int round = 0; round < 50; round++) {
        sizes(40000, data);
        for (int again = 0; again < 40; again++)
            sizes(1000, data);
    }
    printf("%g %g %g %g\n", total, data[5], rows[3][4], field[2][2]);
    return 0;
}
