// flags: -fopenmp
// other-build: -fno-openmp
// run: apply --passes partition
// expect: fired partition 7
// expect: contains #pragma omp parallel private(window)
// expect: contains #pragma omp parallel reduction(+:sum) if(n > 2)
// expect: contains #pragma omp barrier
// expect: contains k_begin
// run: apply --passes 'partition,interchange,tile(size=4),vectorize'
// expect: fired interchange
// expect: fired tile
// run: apply --passes 'partition,expand,distribute,unroll-jam(factor=4),scalar-replace'
// expect: fired unroll-jam
// run: apply --passes 'partition,parallelize'
// expect: refused already-parallel
#include <stdio.h>
#ifdef _OPENMP
#include <omp.h>
#else
static int omp_get_thread_num(void) { return 0; }
#endif
#define N 23
static double a[N][N], b[N][N], fields[3][N][N], x[N], y[N];
static int owner[N];

static void product(double *out, const double *w, const double *in, int n, int d)
{
    int i;
    #pragma omp parallel for private(i)
    for (i = 0; i < d; i++) {
        double value = 0;
        for (int j = 0; j < n; j++)
            value += w[i * n + j] * in[j];
        out[i] = value;
    }
}

static void columns(int n)
{
    int i, j;
    double t, window[2];
    for (int step = 0; step < 2; step++)
#pragma omp parallel for default(none) private(i, t, window) \
                         shared(a, b, n) schedule(static) /* by columns */
        for (j = 1; j < n; j += 2)
            for (i = 0; i < n; i++) {
                window[0] = b[i][j - 1];
                window[1] = b[i][j];
                t = window[0] * window[1];
                a[i][j] += t / 3;
            }
}

static void collapsed(int n)
{
    int field, k, i;
#ifdef _OPENMP
#pragma omp parallel for collapse(3)
#endif
    for (field = 0; field < 3; field++)
        for (k = 0; k <= n - 1; k++)
            for (i = 0; i < n; i++)
                fields[field][i][k] += a[i][k] * field;
}

static double total(int n)
{
    double sum = 0;
#pragma omp parallel for reduction(+:sum) if (n > 2)
    for (int j = -1; j < n - 1; j++)
        for (int i = 0; i < n; i++)
            sum += (int)(a[i][j + 1] * 700);
    return sum;
}

static void orphan(unsigned n)
{
    unsigned i, j;
#pragma omp for
    for (j = 0; j < n; j++)
        for (i = 0; i < n; i++)
            b[i][j] += a[j][i] / 5;
}

/* The loops count on having the same schedule, and the last one stays as it is. */
static void region(int n)
{
    int i, j;
#pragma omp parallel private(j)
    {
        const int me = omp_get_thread_num();
#pragma omp for schedule(static) nowait
        for (j = 0; j < n; j++)
            owner[j] = me;
#pragma omp for schedule(static) private(i) nowait
        for (j = 0; j < n; j++)
            for (i = 0; i < n; i++)
                a[i][j] += owner[j] - me + 0.25;
#pragma omp for schedule(static) firstprivate(n)
        for (j = 0; j < N; j++)
            x[j] += n;
        orphan((unsigned)n);
    }
}

int main(void)
{
    static const int sizes[] = {0, 1, 2, 3, 4, 5, 9, N};
    for (int i = 0; i < N * N; i++)
        x[i % N] = b[i / N][i % N] = 1.0 / (i + 3);
    for (int s = 0; s < 8; s++) {
        const int n = sizes[s];
        columns(n);
        product(y, &a[0][0], x, 1, n);
        product(y, &fields[0][0][0], x, 1, n / 2);
        product(y, b[3], x, n / 5, n / 4);
        collapsed(n);
        region(n);
        double check = 0;
        for (int i = 0; i < N * N; i++)
            check = check * 0.99 + a[i / N][i % N] + b[i / N][i % N] + y[i % N] +
                    fields[i % 3][i / N][i % N];
        printf("%a %a\n", check, total(n));
    }
}
