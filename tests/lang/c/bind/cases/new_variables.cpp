// run: apply --passes 'scalar-replace,hoist,cse,unroll(factor=2)'
// expect: fired scalar-replace 8
// expect: fired hoist 7
// expect: fired cse 1
// expect: fired unroll 17
#include "../data/kernels.h"
typedef double real;
typedef long index_type;
real total[1], scale = 0.1;
index_type wide = 3000000000;

namespace q1 {
using real = float;
double namespace_alias(int n)
{
    for (int i = 0; i < n; i++)
        total[0] += fs[i];
    return total[0];
}
}

double block_typedef(int n)
{
    typedef float real;
    for (int i = 0; i < n; i++)
        total[0] += fs[i];
    return total[0] + real(1);
}

struct Field {
typedef float real;
static double class_typedef(int n)
{
    for (int i = 0; i < n; i++)
        total[0] += fs[i];
    return total[0];
}
};

struct Traits { typedef int real; };
struct Cell : Traits {
static double base_typedef(int n)
{
    for (int i = 0; i < n; i++)
        total[0] += fs[i];
    return total[0];
}
};

template <class real>
double summed(int n)
{
    for (int i = 0; i < n; i++)
        total[0] += fs[i];
    return total[0];
}
double template_typedef(int n) { return summed<float>(n); }

namespace q6 {
inline double real(double x) { return x; }
double function_hides_type(int n)
{
    for (int i = 0; i < n; i++)
        total[0] += fs[i];
    return total[0];
}
}

double variable_hides_type(int n)
{
    const int real = n;
    for (int i = 0; i < n; i++)
        total[0] += fs[i];
    return total[0] + real;
}

namespace q8 {
typedef float real;
double hoisted(int n)
{
    for (int i = 0; i < n; i++)
        ys[i] += scale * scale / 3 * fs[i];
    return 0;
}
}

namespace q9 {
typedef float real;
double common(int n)
{
    for (int i = 0; i < n; i++)
        fs[i] = (scale * i + 1) / (scale * i + 2) + (scale * i + 1);
    return 0;
}
}

namespace q10 {
typedef int index_type;
double wide_integer(int n)
{
    for (int i = 0; i < n; i++)
        ys[i] += wide * wide / 7 % 1000 + i;
    return 0;
}
}

namespace low {
typedef float real;
}
namespace q11 {
using low::real;
double directive_typedef(int n)
{
    for (int i = 0; i < n; i++)
        total[0] += fs[i];
    return total[0];
}
}

struct Base { double w[2] = {1, 2}; double at(int k) const { return w[k]; } };
struct Derived : Base { double w[2] = {5, 6}; };
double hidden_member(int n)
{
    Derived d;
    for (int i = 0; i < n; i++)
        ys[i] += d.at(i % 2) * d.at(1);
    return 0;
}

double gain = 3;
inline double gained(double x) { return gain * gain * x; }
double accessor_global(int n)
{
    const double gain = n;
    for (int i = 0; i < n; i++)
        ys[i] += gained(xs[i]) + gain;
    return 0;
}

namespace q14 {
double gain = 8;
double accessor_namespace(int n)
{
    for (int i = 0; i < n; i++)
        fs[i] += gained(xs[i]);
    return 0;
}
}

struct Amplifier {
double gain = 5;
double amplify(int n)
{
    for (int i = 0; i < n; i++)
        fs[i] += gained(xs[i]);
    return 0;
}
};
double accessor_member(int n) { return Amplifier().amplify(n); }

#define PACE (1.0 / 3)
inline double paced(double x) { return PACE * scale * x; }
#undef PACE
#define PACE (1.0 / 5)
double accessor_macro(int n)
{
    for (int i = 0; i < n; i++)
        fs[i] += paced(xs[i]) + PACE;
    return 0;
}

inline double kind(long) { return 1; }
inline double kind(long long) { return 2; }
double long_long(int n)
{
    long long big = n;
    for (int i = 0; i < n; i++)
        ys[i] += kind(big * big + i) * kind(wide + i);
    return 0;
}

enum Colour { RED = 1 };
inline double shade(Colour) { return 1; }
inline double shade(int) { return 2; }
double enum_overload(int n)
{
    for (int i = 0; i < n; i++)
        ys[i] += shade(+RED) + shade(RED);
    return 0;
}

int main(void)
{
    RUN(q1::namespace_alias);
    RUN(block_typedef);
    RUN(Field::class_typedef);
    RUN(Cell::base_typedef);
    RUN(template_typedef);
    RUN(q6::function_hides_type);
    RUN(variable_hides_type);
    RUN(q8::hoisted);
    RUN(q9::common);
    RUN(q10::wide_integer);
    RUN(q11::directive_typedef);
    RUN(hidden_member);
    RUN(accessor_global);
    RUN(q14::accessor_namespace);
    RUN(accessor_member);
    RUN(accessor_macro);
    RUN(long_long);
    RUN(enum_overload);
    return 0;
}
