// run: apply --passes 'inline'
// expect: fired inline 18
#include "../data/kernels.h"

namespace p1 {
typedef float real;
inline void f1(double x, double *out) { *out = (real)x; }
}
typedef double real;
double cast_typedef(int n)
{
    for (int i = 0; i < n; i++)
        p1::f1(xs[i], ys + i);
    return 0;
}

namespace p2 {
typedef float real;
inline void f2(double x, double *out) { real t = x; *out = t; }
}
double local_typedef(int n)
{
    for (int i = 0; i < n; i++)
        p2::f2(xs[i], ys + i);
    return 0;
}

namespace p3 {
using real = int;
inline void f3(real x, double *out) { *out = x; }
}
double parameter_alias(int n)
{
    for (int i = 0; i < n; i++)
        p3::f3(xs[i], ys + i);
    return 0;
}

namespace p4 {
using number = float;
inline void f4(number x, double *out) { *out = x; }
}
double unseen_alias(int n)
{
    for (int i = 0; i < n; i++)
        p4::f4(xs[i], ys + i);
    return 0;
}

inline void f5(real x, double *out) { *out = x; }
namespace q5 {
typedef float real;
double caller_typedef(int n)
{
    for (int i = 0; i < n; i++)
        f5(xs[i], ys + i);
    return 0;
}
}

inline void f6(double x, double *out) { *out = static_cast<real>(x); }
double block_alias(int n)
{
    using real = long;
    for (int i = 0; i < n; i++)
        f6(xs[i], ys + i);
    return real(1);
}

namespace p7 {
typedef short real;
inline void f7(double x, double *out) { *out = real(x * 9); }
}
double functional_cast(int n)
{
    for (int i = 0; i < n; i++)
        p7::f7(xs[i], ys + i);
    return 0;
}

namespace p8 {
typedef unsigned count;
inline void f8(count x, double *out) { *out = x - 3; }
}
typedef int count;
double signedness(int n)
{
    for (int i = 0; i < n; i++)
        p8::f8(i * 2, ys + i);
    return 0;
}

namespace p9 {
typedef float real;
inline real f9(double x) { double t = x * 3; return t; }
}
double result_typedef(int n)
{
    for (int i = 0; i < n; i++)
        ys[i] = p9::f9(xs[i]);
    return 0;
}

inline void f10(real x, double *out) { *out = x; }
double variable_hides_type(int n)
{
    int real = n;
    for (int i = 0; i < n; i++)
        f10(xs[i], ys + i);
    return real;
}

struct Pair { double first, second; };
Pair pairs[16] = {{1, 2}, {3, 4}};
inline void f11(const Pair *p, double *out) { *out = p->second; }
namespace q11 {
struct Pair { double second, first; };
double hidden_struct(int n)
{
    for (int i = 0; i < n; i++)
        f11(pairs + i, ys + i);
    return 0;
}
}

namespace p12 {
typedef double *row;
inline void f12(row r) { *r += 1; }
}
typedef float *row;
double pointer_typedef(int n)
{
    for (int i = 0; i < n; i++)
        p12::f12(ys + i);
    return 0;
}

struct Solver {
typedef float real;
static double member_type(int n)
{
    for (int i = 0; i < n; i++)
        f5(xs[i], ys + i);
    return 0;
}
};

double spacing = 2;
inline void f14(double x, double *out) { *out = spacing * x; }
struct Mesh {
static constexpr double spacing = 5;
static double member_variable(int n)
{
    for (int i = 0; i < n; i++)
        f14(xs[i], ys + i);
    return 0;
}
};

struct Base { double spacing = 7; };
struct Derived : Base {
double inherited(int n)
{
    for (int i = 0; i < n; i++)
        f14(xs[i], ys + i);
    return 0;
}
};
double base_member(int n) { return Derived().inherited(n); }

template <int spacing>
double with_value(int n)
{
    for (int i = 0; i < n; i++)
        f14(xs[i], ys + i);
    return spacing;
}
double template_parameter(int n) { return with_value<3>(n); }

template <class real>
double with_type(int n)
{
    for (int i = 0; i < n; i++)
        f5(xs[i], ys + i);
    return real(0.1);
}
double template_type(int n) { return with_type<float>(n) + with_type<int>(n); }

int main(void)
{
    RUN(cast_typedef);
    RUN(local_typedef);
    RUN(parameter_alias);
    RUN(unseen_alias);
    RUN(q5::caller_typedef);
    RUN(block_alias);
    RUN(functional_cast);
    RUN(signedness);
    RUN(result_typedef);
    RUN(variable_hides_type);
    RUN(q11::hidden_struct);
    RUN(pointer_typedef);
    RUN(Solver::member_type);
    RUN(Mesh::member_variable);
    RUN(base_member);
    RUN(template_parameter);
    RUN(template_type);
    return 0;
}
