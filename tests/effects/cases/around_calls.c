// Tree passes work around calls whose accesses are known, and only around what those leave alone.
// run: apply --passes 'hoist(routine=hoists)'
// expect: fired hoist 2
// expect: contains invariant = sqrt(p->x);
// expect: contains = dot(x, x, n);
// run: apply --passes 'hoist(routine=keeps)'
// expect: unchanged
// run: apply --passes 'cse(routine=shares)'
// expect: fired cse 1
// expect: remark computed a[i] * scale once
// run: apply --passes 'unswitch(routine=switches)'
// expect: fired unswitch 1
// expect: remark moved the test verbose
// run: apply --passes 'forward(routine=forwards)'
// expect: fired forward 1
// expect: contains a[i + offset]
// expect: contains b[k]
// run: apply --passes 'scalar-replace(routine=replaces)'
// expect: fired scalar-replace 1
// expect: refused dependence
// run: apply --passes 'reorder(routine=reorders)'
// expect: fired reorder 1
// run: apply --passes 'privatize(routine=privatizes)'
// expect: fired privatize 1
// expect: remark privatized lo, hi
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { N = 9 };
typedef struct { double x, y; } Point;

static int calls, verbose, offset = 1;
static double scale = 2, *kept;

static void count(void) { calls++; }
static void grow(void) { scale += 1; }
static void grow_below(void) { grow(); }
static void shift(void) { offset = 1 - offset; }
static void bump(double *a, int i) { a[i] += 1; }
static void lift(Point *p) { p->y += 1; }
static void walk(double *a, int n) { while (n--) *a++ += 1; }
static void split(double v, double *lo, double *hi) { *lo = v / 4; *hi = v - *lo; }
static void perhaps(double v, double *out) { if (v > 3) *out = v; }
static void keep(double *out) { *out = 1; kept = out; }
static void odd(int n, double *a, double *b);
static void even(int n, double *a, double *b) { if (n) odd(n - 1, b, a); }
static void odd(int n, double *a, double *b) { if (n) even(n - 1, a, b); else *a += 1; }
static double ticket(void) { static double last; return ++last; }
__attribute__((weak)) void hook(void) {}
#ifdef TRACING
static void trace(void) { scale += 1; }
#else
static void trace(void) {}
#endif

static double dot(const double *a, const double *b, int n)
{
    double sum = 0;
    for (int k = 0; k < n; k++)
        sum += a[k] * b[k];
    return sum;
}

void hoists(int n, double *restrict a, double *restrict x, Point *p)
{
    double sum = 0;
    for (int i = 0; i < n; i++) {
        lift(p);
        sum += sqrt(p->x);
    }
    for (int i = 0; i < n; i++) {
        count();
        a[i] = sum + dot(x, x, n) * i;
    }
}

void keeps(int n, double *restrict a, double *restrict x, Point *p, void (*step)(void))
{
    double sum = 0;
    for (int i = 0; i < n; i++) { grow_below(); sum += sqrt(scale); }
    for (int i = 0; i < n; i++) { lift(p); sum += sqrt(p->y); }
    for (int i = 0; i < n; i++) { walk(x, n); sum += dot(x, x, n); }
    for (int i = 0; i < n; i++) { even(3, a, x); sum += sqrt(a[0]); }
    for (int i = 0; i < n; i++) { even(1, a, x); sum += sqrt(x[0]); }
    for (int i = 0; i < n; i++) { memcpy(&p->x, a + i - i % 2 * i, 8); sum += sqrt(p->x); }
    for (int i = 0; i < n; i++) sum += ticket();
    for (int i = 0; i < n; i++) { hook(); sum += sqrt(scale); }
    for (int i = 0; i < n; i++) { trace(); sum += sqrt(scale); }
    for (int i = 0; i < n; i++) { step(); sum += sqrt(scale); }
    a[0] = sum;
}

void shares(int n, double *restrict a, double *restrict b)
{
    for (int i = 0; i < n; i++) {
        b[i] = a[i] * scale;
        bump(b, i);
        b[i] += a[i] * scale;
    }
    for (int i = 0; i < n; i++) {
        b[i] = a[i] * scale;
        bump(a, i);
        b[i] += a[i] * scale;
    }
}

void switches(int n, double *a)
{
    for (int i = 0; i < n; i++) { count(); if (verbose) a[i] = 0; }
    for (int i = 0; i < n; i++) { shift(); if (offset) a[i] += 1; }
}

void forwards(int n, double *a, double *b)
{
    for (int i = 0; i < n - 1; i++) { int k = i + offset; count(); a[k] += 1; }
    for (int i = 0; i < n - 1; i++) { int k = i + offset; shift(); b[k] += 1; }
}

void replaces(int n, double *restrict a, double *restrict b)
{
    for (int i = 0; i < n; i++) { a[0] += b[i]; bump(b, i); }
    for (int i = 0; i < n; i++) { a[0] += b[i]; bump(a, i); }
    for (int i = 0; i < n; i++) { a[0] += 1; bump(&a[0], 1); }
}

void reorders(int n, double *restrict a, double *restrict b)
{
    for (int i = 1; i < n; i++) { a[i] = b[i - 1]; bump(b, i); }
    for (int i = 1; i < n; i++) { a[i] = b[i - 1] + b[i]; bump(b, i); }
}

void privatizes(int n, double *a)
{
    double lo, hi, last = 0, lent;
    for (int i = 0; i < n; i++) { perhaps(a[i], &last); a[i] += last; }
    for (int i = 0; i < n; i++) { keep(&lent); a[i] += lent; }
    for (int i = 0; i < n; i++) { split(a[i], &lo, &hi); a[i] = lo * hi; }
}

int main(void)
{
    for (int n = 0; n <= N; n += n < 2 ? 1 : 7) {
        double a[N], b[N];
        Point p = {4, 1};
        for (int i = 0; i < N; i++)
            a[i] = i + 1, b[i] = N - i;
        hoists(n, a, b, &p);
        keeps(n, a, b, &p, grow);
        shares(n, a, b);
        switches(n, a);
        forwards(n, a, b);
        replaces(n, a, b);
        reorders(n, a, b);
        privatizes(n, b);
        for (int i = 0; i < N; i++)
            printf("%.17g %.17g %d\n", a[i], b[i], calls);
    }
}
