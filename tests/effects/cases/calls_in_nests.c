// Calls enter the affine model with the elements that they touch.
// run: apply --passes 'parallelize(least-work=0,routine=independent)'
// expect: fired parallelize 6
// run: apply --passes 'parallelize(least-work=0,routine=dependent)'
// expect: unchanged
// expect: remark 'a' in 'carry' is read here after 'a' in 'carry' is written
// expect: remark the call to 'check' calls 'exit' at
// expect: remark which does input or output
// expect: remark the call to 'launder' reads memory through a pointer that whet cannot follow
// run: apply --passes 'interchange(routine=columns)'
// expect: fired interchange 1
// expect: refused dependence
// run: apply --passes 'pack(routine=columns)'
// expect: refused call
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static int ticks;
static double grid[8][8], table[64];

static void inner(double *o, int i) { o[i] += 1; }
static void outer(double *o, int i) { inner(o, i); o[i] *= 2; }
static void pair(const double *a, double *c) { c[0] = a[1]; c[1] = a[0]; }
static void triple(double *c) { c[0] += 1; c[2] += c[0]; }
static void carry(double *a, int i) { a[i + 1] += a[i]; }
static void note(int i) { table[i] += i; }
static int tick(void) { return ticks++ / 2; }
static void check(double x) { if (x < 0) exit(1); }
static void report(double x) { printf("%g\n", x); }
static void launder(void *a, int i) { ((double *)a)[i / 2] += i; }
static void cell(double a[][8], int i, int j) { a[i][j] += i - j; }
static void diagonal(double a[][8], int i, int j) { a[i][j] += a[i - 1][j + 1]; }
static void moved(double *a, int i) { i /= 2; a[i] += a[i] / 3; }

static void row(int n, double *a, int i)
{
    double *start = a + i * n;
    for (int k = 0; k < n; k++)
        start[k] += k;
}

static void fill(double *a, int n)
{
    for (int k = 0; k < n; k++)
        a[k] += a[k] / 3 + k;
}

void independent(int n, double *a, double *b)
{
    for (int i = 0; i < n; i++) outer(a, i);
    for (int i = 0; i < n; i++) pair(&a[2 * i], b + 2 * i);
    for (int i = 0; i < n; i++) row(n, a, i);
    for (int i = 0; i < n; i++) note(i);
    for (int i = 0; i < n; i++) fill(grid[i], n);
    for (int i = 0; i < n; i++) { int e; a[i] = frexp(a[i], &e); a[i] += e; }
}

void dependent(int n, double *a)
{
    for (int i = 0; i < n; i++) carry(a, i);
    for (int i = 0; i < n; i++) triple(a + 2 * i);
    for (int i = 0; i < n; i++) { int k = tick(); a[k] += i; }
    for (int i = 0; i < n; i++) moved(a, i);
    for (int i = 0; i < n - 1; i++) fill(&grid[i][0], 9);
    for (int i = 0; i < n; i++) check(a[i]);
    for (int i = 0; i < n; i++) report(a[i]);
    for (int i = 0; i < n; i++) launder(a, i);
}

void columns(int n)
{
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
            cell(grid, i, j);
    puts("");
    for (int j = 0; j < n - 1; j++)
        for (int i = 1; i < n; i++)
            diagonal(grid, i, j);
}

int main(void)
{
    static double a[80], b[80];
    for (int n = 0; n <= 8; n += n < 2 ? 1 : 6) {
        independent(n, a, b);
        independent(n, a, a + 1);
        dependent(n, a);
        columns(n);
        for (int i = 0; i < 64; i++)
            printf("%.17g %.17g %.17g %g\n", a[i], b[i], grid[i / 8][i % 8], table[i]);
    }
}
