// Structs that functions take and return by value.
// run: apply --passes split-records
// expect: fired split-records 3
// expect: contains z_re
// expect: contains sum.m[1][0] = sum_m10;
// expect: refused whole-record
// run: apply --passes 'unroll(factor=2)'
// expect: fired unroll
#include <stdio.h>

typedef double real;
typedef struct { real re, im; } cplx;
typedef struct { float m[2][2]; } matrix;

static inline cplx times(cplx a, cplx b) { return (cplx){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re}; }
static inline cplx plus(cplx a, cplx b) { a.re += b.re; a.im += b.im; return a; }
static inline real square(cplx a) { real re = a.re * a.re; return re + a.im * a.im; }
static matrix product(matrix a, matrix b)
{
    matrix c = {0};
    for (int i = 0; i < 2; i++)
        for (int j = 0; j < 2; j++)
            c.m[i][j] = a.m[i][0] * b.m[0][j] + a.m[i][1] * b.m[1][j];
    return c;
}

void escape(int n, int *steps)
{
    cplx z;
    for (int i = 0; i < n; i++) {
        const cplx c = {.re = 0.2 * i - 0.5, .im = 0.6};
        int k = 0;
        z = c;
        while (k < 20 && square(z) < 4) {
            z = plus(times(z, z), c);
            k++;
        }
        steps[i] = k;
    }
}

matrix chain(int n, const matrix *factors)
{
    matrix sum = factors[0];
    for (int i = 1; i < n; i++)
        sum = product(sum, factors[i]);
    return sum;
}

// The copy changes the subscript that picks its source.
struct link { int next; double weight; };
double follow(int n, const struct link *links)
{
    double total = 0;
    struct link at = links[0];
    for (int i = 0; i < n; i++) {
        at = links[at.next];
        total += at.weight;
    }
    return total;
}

// From the address of one field, the callee reaches the next.
static double both(const real *parts) { return parts[0] + 2 * parts[1]; }
double neighbours(int n, const cplx *z)
{
    double total = 0;
    for (int i = 0; i < n; i++) {
        cplx w = times(z[i], z[i]);
        total += both(&w.re);
    }
    return total;
}

// A jump passes the declaration.
double skip(int n, const cplx *z)
{
    double total = 0;
    for (int i = 0; i < n; i++) {
        cplx w;
        w.im = 1;
        if (i == 2) goto done;
        w.re = z[i].re;
        w.im = w.re * z[i].im;
    done:
        total += w.im;
    }
    return total;
}

int main(void)
{
    const matrix factors[] = {{{{1, 2}, {3, 4}}}, {{{0.1f, 1}, {1, 0}}}, {{{2, 0.3f}, {1, 1}}}, {{{1, 1}, {0, 1}}}};
    const struct link links[] = {{2, 0.5}, {0, 1.5}, {1, 4}};
    const cplx z[] = {{1, 2}, {0.3, -4}, {5, 0.7}, {1, 1}};
    for (int n = 0; n <= 4; n++) {
        int steps[4] = {0};
        escape(n, steps);
        matrix m = chain(n, factors);
        printf("%d %d %a %a %a %a %a\n", steps[0], steps[3], m.m[0][1], m.m[1][0], follow(n, links),
               neighbours(n, z), skip(n, z));
    }
}
