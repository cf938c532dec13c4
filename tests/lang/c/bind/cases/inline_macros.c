// run: apply --passes 'inline'
// expect: fired inline 4
// expect: refused output-name
// expect: remark the macro 'TWO_STEPS' may expand differently
// expect: remark the macro 'MIX' may expand differently
// expect: remark 'bias' would mean the macro 'bias'
// expect: remark 'cos' would mean the macro 'cos'
// expect: remark 'low' would mean the macro 'low'
// expect: refused output-type
// expect: remark 'x2' would have the type 'double', and not be a 4-byte real
// expect: remark 'single' would mean the 'single'
// expect: remark the macro 'DEPTH' may expand differently
// expect: remark 'n' would mean the 'n'
// expect: remark 'level' would mean the 'level'
// expect: refused output-invalid
// expect: remark use of undeclared identifier 'late'
// expect: remark the macro 'WIDTH' may expand differently
#include "../data/kernels.h"
#include <math.h>

#define STEP 2
#define TWO_STEPS (2 * STEP)
static void f1(double x, double *out) { *out = x + TWO_STEPS; }
#undef STEP
#define STEP 5
double inner_redefined(int n)
{
    for (int i = 0; i < n; i++)
        f1(xs[i], ys + i);
    return 0;
}

#define JOIN(p, q) ((p) + (q))
#define MIX(p) JOIN(p, 3)
static void f2(double x, double *out) { *out = MIX(x); }
#undef JOIN
#define JOIN(p, q) ((p) * (q))
double operator_redefined(int n)
{
    for (int i = 0; i < n; i++)
        f2(xs[i], ys + i);
    return 0;
}

#define GAIN 3
static void f3(double x, double *out) { *out = GAIN * x; }
#undef GAIN
#define GAIN 3
double same_definition(int n)
{
    for (int i = 0; i < n; i++)
        f3(xs[i], ys + i);
    return 0;
}

static double bias = 2;
static void f4(double x, double *out) { *out = x + bias; }
#define bias 7
double variable_becomes_macro(int n)
{
    for (int i = 0; i < n; i++)
        f4(xs[i], ys + i);
    return 0;
}

static void f5(double x, double *out) { *out = cos(x); }
#define cos(x) sin(x)
double function_becomes_macro(int n)
{
    for (int i = 0; i < n; i++)
        f5(xs[i], ys + i);
    return 0;
}

static struct { double low, high; } range = {1, 4};
static void f6(double x, double *out) { *out = x + range.low; }
#define low high
double member_becomes_macro(int n)
{
    for (int i = 0; i < n; i++)
        f6(xs[i], ys + i);
    return 0;
}

#define REAL float
static void f7(REAL x, double *out) { *out = x; }
#undef REAL
#define REAL double
double type_macro(int n)
{
    for (int i = 0; i < n; i++)
        f7(xs[i], ys + i);
    return 0;
}

static void f8(float x, double *out) { *out = x; }
#define float double
double keyword_macro(int n)
{
    for (int i = 0; i < n; i++)
        f8(xs[i], ys + i);
    return 0;
}
#undef float

static double origin = 2;
#define SHIFTED(x) ((x) + origin)
static void f9(double x, double *out) { *out = SHIFTED(x); }
double macro_names_variable(int n)
{
    double origin = n;
    for (int i = 0; i < n; i++)
        f9(xs[i], ys + i);
    return origin;
}

typedef float single;
#define ROUNDED(x) ((single)(x))
static void f10(double x, double *out) { *out = ROUNDED(x); }
double macro_names_type(int n)
{
    typedef int single;
    for (int i = 0; i < n; i++)
        f10(xs[i], ys + i);
    return (single)1.5;
}

#define DEPTH 2
#pragma push_macro("DEPTH")
#undef DEPTH
#define DEPTH 6
static void f11(double x, double *out) { *out = DEPTH * x; }
#pragma pop_macro("DEPTH")
double pushed_macro(int n)
{
    for (int i = 0; i < n; i++)
        f11(xs[i], ys + i);
    return 0;
}

static double n = 4;
static void f12(double x, double *out) { *out = n * x; }
double parameter_hides(int n)
{
    for (int i = 0; i < n; i++)
        f12(xs[i], ys + i);
    return 0;
}

static int i = 4;
static void f13(double x, double *out) { *out = i * x; }
double counter_hides(int n)
{
    for (int i = 0; i < n; i++)
        f13(xs[i], ys + i);
    return 0;
}

struct cell { double p, q; };
static struct cell cells[16] = {{1, 2}};
static void f14(const struct cell *c, double *out) { *out += c->q; }
double struct_tag(int n)
{
    struct cell { double q, p; } own = {1, 2};
    for (int i = 0; i < n; i++)
        f14(cells + i, ys + i);
    return own.p;
}

static double level = 3;
static void f15(double x, double *out) { *out = level * x; }
double static_hides(int n)
{
    static double level = 8;
    for (int i = 0; i < n; i++)
        f15(xs[i], ys + i);
    return level;
}

static void f16(double x, double *out);
double declared_later(int n)
{
    for (int i = 0; i < n; i++)
        f16(xs[i], ys + i);
    return 0;
}
static double late = 2;
static void f16(double x, double *out) { *out = late * x; }

#define WIDTH 2
static void f17(double x, double *out) { *out = WIDTH * x; }
#ifdef WIDER
#undef WIDTH
#define WIDTH 4
#endif
double other_build(int n)
{
    for (int i = 0; i < n; i++)
        f17(xs[i], ys + i);
    return 0;
}

int main(void)
{
    RUN(inner_redefined);
    RUN(operator_redefined);
    RUN(same_definition);
    RUN(variable_becomes_macro);
    RUN(function_becomes_macro);
    RUN(member_becomes_macro);
    RUN(type_macro);
    RUN(keyword_macro);
    RUN(macro_names_variable);
    RUN(macro_names_type);
    RUN(pushed_macro);
    RUN(parameter_hides);
    RUN(counter_hides);
    RUN(struct_tag);
    RUN(static_hides);
    RUN(declared_later);
    RUN(other_build);
    return 0;
}
