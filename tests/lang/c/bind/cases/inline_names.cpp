// run: apply --passes 'inline'
// expect: fired inline 22
// expect: refused output-name
// expect: remark 'metre' would mean '::q11::units::metre'
// expect: remark 'second' would mean '::cgs::second'
// expect: remark 'half' would mean '::half' of type 'double (int)'
// expect: remark 'peek' would mean '::peek' of type 'double (double *)'
#include "../data/kernels.h"
#include <cmath>
#include <cstdlib>
#include <algorithm>

namespace p1 {
using std::abs;
inline void f1(double x, double *out) { *out = abs(x); }
}
double using_declaration(int n)
{
    for (int i = 0; i < n; i++)
        p1::f1(xs[i], ys + i);
    return 0;
}

namespace p2 {
using namespace std;
inline void f2(double x, double *out) { *out = abs(x); }
}
double using_directive(int n)
{
    for (int i = 0; i < n; i++)
        p2::f2(xs[i], ys + i);
    return 0;
}

namespace p3 {
using std::sin;
inline void f3(float x, double *out) { *out = sin(x); }
}
double float_overload(int n)
{
    for (int i = 0; i < n; i++)
        p3::f3(xs[i], ys + i);
    return 0;
}

namespace p4 {
using std::max;
inline void f4(double x, double *out) { *out = max(x, 0.5); }
}
double unseen_maximum(int n)
{
    for (int i = 0; i < n; i++)
        p4::f4(xs[i], ys + i);
    return 0;
}

inline void f5(float x, double *out) { *out = exp(x); }
double caller_directive(int n)
{
    using namespace std;
    for (int i = 0; i < n; i++)
        f5(xs[i], ys + i);
    return 0;
}

inline void f6(double x, double *out) { *out = abs(x); }
double caller_declaration(int n)
{
    using std::abs;
    for (int i = 0; i < n; i++)
        f6(xs[i], ys + i);
    return 0;
}

inline void f7(double x, double *out) { *out = cos(x); }
namespace q7 {
double cos(double x) { return x + 1; }
double caller_hides_library(int n)
{
    for (int i = 0; i < n; i++)
        f7(xs[i], ys + i);
    return 0;
}
}

namespace p8 {
double gain = 2;
inline void f8(double x, double *out) { *out = gain * x; }
}
double gain = 3;
double namespace_variable(int n)
{
    for (int i = 0; i < n; i++)
        p8::f8(xs[i], ys + i);
    return 0;
}

double bias = 2;
inline void f9(double x, double *out) { *out = bias + x; }
namespace q9 {
double bias = 5;
double caller_variable(int n)
{
    for (int i = 0; i < n; i++)
        f9(xs[i], ys + i);
    return 0;
}
}

double drift = 1;
namespace p10 {
namespace {
double drift = 4;
}
inline void f10(double x, double *out) { *out = drift + x; }
}
double unnamed_namespace(int n)
{
    for (int i = 0; i < n; i++)
        p10::f10(xs[i], ys + i);
    return 0;
}

namespace units {
double metre = 2;
}
inline void f11(double x, double *out) { *out = units::metre * x; }
namespace q11 {
namespace units {
double metre = 7;
}
double relative_namespace(int n)
{
    for (int i = 0; i < n; i++)
        f11(xs[i], ys + i);
    return 0;
}
}

namespace si {
double second = 2;
}
namespace cgs {
double second = 3;
}
namespace chosen = si;
inline void f12(double x, double *out) { *out = chosen::second * x; }
double namespace_alias(int n)
{
    namespace chosen = cgs;
    for (int i = 0; i < n; i++)
        f12(xs[i], ys + i);
    return 0;
}

namespace p13 {
enum { ORDER = 2 };
inline void f13(double x, double *out) { *out = ORDER * x; }
}
enum { ORDER = 9 };
double enumerator(int n)
{
    for (int i = 0; i < n; i++)
        p13::f13(xs[i], ys + i);
    return 0;
}

enum { RANK = 2 };
inline void f14(double x, double *out) { *out = RANK * x; }
double local_enumerator(int n)
{
    enum { RANK = 6 };
    for (int i = 0; i < n; i++)
        f14(xs[i], ys + i);
    return 0;
}

namespace p15 {
double rate = 8;
}
double rate = 2;
inline void f15(double x, double *out) { *out = rate * x; }
double local_using(int n)
{
    using p15::rate;
    for (int i = 0; i < n; i++)
        f15(xs[i], ys + i);
    return 0;
}

namespace p16 {
double mass = 8;
}
double mass = 2;
inline void f16(double x, double *out) { *out = mass * x; }
using namespace p16;
double ambiguous(int n)
{
    for (int i = 0; i < n; i++)
        f16(xs[i], ys + i);
    return 0;
}

inline double half(double x) { return x / 2; }
inline void f17(int x, double *out) { *out = half(x); }
inline double half(int x) { return x / 2; }
double later_overload(int n)
{
    for (int i = 0; i < n; i++)
        f17(i, ys + i);
    return 0;
}

namespace p18 {
inline double twice(double x) { return 2 * x; }
inline void f18(double x, double *out) { *out = twice(x); }
}
inline double twice(double x) { return 3 * x; }
double namespace_helper(int n)
{
    for (int i = 0; i < n; i++)
        p18::f18(xs[i], ys + i);
    return 0;
}

namespace p19 {
inline double cube(double x) { return x * x * x; }
inline void f19(double x, double *out) { *out = cube(x); }
}
double unseen_helper(int n)
{
    for (int i = 0; i < n; i++)
        p19::f19(xs[i], ys + i);
    return 0;
}

inline void f20(double x, double *out) { *out = floor(x); }
double local_hides_function(int n)
{
    double floor = n;
    for (int i = 0; i < n; i++)
        f20(xs[i], ys + i);
    return floor;
}

inline void f21(double x, double *out) { *out = ceil(x); }
double lambda_hides_function(int n)
{
    auto ceil = [](double x) { return x + 9; };
    for (int i = 0; i < n; i++)
        f21(xs[i], ys + i);
    return ceil(1);
}

namespace p22 {
inline namespace v2 {
double step = 2;
}
inline void f22(double x, double *out) { *out = step * x; }
}
double inline_namespace(int n)
{
    const double step = n;
    for (int i = 0; i < n; i++)
        p22::f22(xs[i], ys + i);
    return step;
}

namespace p23 {
enum Side { LEFT = 3 };
}
inline double weigh(int side) { return side; }
inline void f23(p23::Side side, double *out) { *out = weigh(side); }
namespace p23 {
inline double weigh(Side side) { return -1.0 * side; }
}
double by_argument_type(int n)
{
    for (int i = 0; i < n; i++)
        f23(p23::LEFT, ys + i);
    return 0;
}

inline double code(char) { return 1; }
inline double code(signed char) { return 2; }
inline void f24(signed char c, double *out) { *out += code(c); }
double char_argument(int n)
{
    char letter = 3;
    for (int i = 0; i < n; i++)
        f24(letter, ys + i);
    return 0;
}

inline double peek(const double *p) { return *p; }
inline double peek(double *p) { return -*p; }
inline void f25(const double *p, double *out) { *out += peek(p); }
double const_argument(int n)
{
    double *from = xs;
    for (int i = 0; i < n; i++)
        f25(from, ys + i);
    return 0;
}

namespace p26 {
char cell;
inline void f26(double x, double *out) { *out = x * sizeof(cell); }
}
long cell;
double size_of_variable(int n)
{
    for (int i = 0; i < n; i++)
        p26::f26(xs[i], ys + i);
    return 0;
}

int main(void)
{
    RUN(using_declaration);
    RUN(using_directive);
    RUN(float_overload);
    RUN(unseen_maximum);
    RUN(caller_directive);
    RUN(caller_declaration);
    RUN(q7::caller_hides_library);
    RUN(namespace_variable);
    RUN(q9::caller_variable);
    RUN(unnamed_namespace);
    RUN(q11::relative_namespace);
    RUN(namespace_alias);
    RUN(enumerator);
    RUN(local_enumerator);
    RUN(local_using);
    RUN(ambiguous);
    RUN(later_overload);
    RUN(namespace_helper);
    RUN(unseen_helper);
    RUN(local_hides_function);
    RUN(lambda_hides_function);
    RUN(inline_namespace);
    RUN(by_argument_type);
    RUN(char_argument);
    RUN(const_argument);
    RUN(size_of_variable);
    return 0;
}
