// Objects that give their own address away, and containers in a checked build.
// other-build: -D_GLIBCXX_ASSERTIONS
// run: apply --passes 'induction,reverse'
// expect: fired induction
// run: apply --passes 'vectorize'
// expect: fired vectorize
#include <array>
#include <cstdio>
#include <vector>
#define SHOW(value) printf("%s %g\n", __func__, (double)(value))
using std::printf;
using Rows = std::vector<std::vector<double>>;
static double *registered;
struct Defaulted { double small[8] = {1}, *data = small; };
struct Registers { double small[8]; Registers() : small{1} { registered = small; } };
struct Trivial { double small[8], *data; Trivial() = default; Trivial(int) : small{1}, data(small) {} };
struct Derived : Defaulted {};
struct Holder { Defaulted inner; };
template <class T> struct Generic { T small[8], *data; Generic() : small{1}, data(small) {} };
static Defaulted shared;

static void member_initializer(void)
{
    Defaulted b;
    for (int i = 1; i < 8; i++)
        b.data[i] = b.small[i - 1] * 2;
    SHOW(b.small[7]);
}

static void registers_itself(void)
{
    Registers b;
    for (int i = 1; i < 8; i++)
        registered[i] = b.small[i - 1] * 2;
    SHOW(b.small[7]);
}

static void plain_with_constructor(void)
{
    Trivial b(0);
    for (int i = 1; i < 8; i++)
        b.data[i] = b.small[i - 1] * 2;
    SHOW(b.small[7]);
}

static void derived(void)
{
    Derived b;
    for (int i = 1; i < 8; i++)
        b.data[i] = b.small[i - 1] * 2;
    SHOW(b.small[7]);
}

static void held(void)
{
    Holder b;
    for (int i = 1; i < 8; i++)
        b.inner.data[i] = b.inner.small[i - 1] * 2;
    SHOW(b.inner.small[7]);
}

static void instance(void)
{
    Generic<double> b;
    for (int i = 1; i < 8; i++)
        b.data[i] = b.small[i - 1] * 2;
    SHOW(b.small[7]);
}

static void in_array(void)
{
    Defaulted b[2];
    for (int i = 1; i < 8; i++)
        b[1].data[i] = b[1].small[i - 1] * 2;
    SHOW(b[1].small[7]);
}

static void static_object(void)
{
    double *p = shared.data;
    for (int i = 1; i < 8; i++)
        p[i] = shared.small[i - 1] * 2;
    SHOW(shared.small[7]);
}

static void skipped_lambda(void)
{
    int k = 1, u[12] = {0};
#ifdef _GLIBCXX_ASSERTIONS
    auto last = [&] { return k; };
#endif
    for (int i = 0; i < 4; i++) {
        u[k] = i;
        k += 2;
    }
#ifdef _GLIBCXX_ASSERTIONS
    u[7] += last();
#endif
    SHOW(u[7]);
}

static void short_vector(void)
{
    std::vector<double> a(2), b(12);
    b[1] = 3;
    for (int i = 0; i < 12; i++)
        if (b[i] > 0)
            a[i] = b[i];
    SHOW(a[1]);
}

static void short_array(void)
{
    std::array<double, 2> a{};
    std::vector<double> b(12);
    b[1] = 3;
    for (int i = 0; i < 12; i++)
        if (b[i] > 0)
            a[i] = b[i];
    SHOW(a[1]);
}

static void gather(void)
{
    std::vector<double> a(40, 1), b(40);
    std::vector<int> at(40, 39);
    for (int i = 0; i < 40; i++)
        b[i] = a[at[i]];
    SHOW(b[1]);
}

static void iterators_over_rows(void)
{
    Rows m(2, std::vector<double>(3, 1.5));
    std::vector<double> s(1, 2);
    for (auto &row : m)
        for (auto it = row.begin(); it != row.end(); ++it)
            *it *= s[0];
    SHOW(m[1][2]);
}

static void named_row(void)
{
    Rows m(2, std::vector<double>(3, 1.5));
    std::vector<double> s(1, 2);
    for (int i = 0; i < 2; i++) {
        auto &row = m[i];
        for (double &x : row)
            x *= s[0];
    }
    SHOW(m[1][2]);
}

int main(void)
{
    member_initializer();
    registers_itself();
    plain_with_constructor();
    derived();
    held();
    instance();
    in_array();
    static_object();
    skipped_lambda();
    short_vector();
    short_array();
    gather();
    iterators_over_rows();
    named_row();
    return 0;
}
