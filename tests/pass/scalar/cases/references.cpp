// References, members and handlers, through which C++ reaches a variable without naming it.
// run: apply --passes 'propagate,forward,dead-code,induction,privatize,inline,unroll'
// expect: fired unroll
// expect: fired inline
// run: apply --passes 'scalar-replace,hoist,wraparound,vectorize'
// expect: fired vectorize
#include "../../data/check.h"

static void bump(int &k)
{
    k += 2;
}

static int twice(const int &k)
{
    return 2 * k;
}

static void step_and_mark(int &k, int &place)
{
    k++;
    place = -1;
}

static void trade(double &x, double &y)
{
    double t = x;
    x = y;
    y = t;
}

struct Total {
    double sum = 0;
    void add(const double *terms, int n)
    {
        for (int i = 0; i < n; i++)
            sum += terms[i];
    }
};

static double by_reference(int n)
{
    int k = 1;
    for (int i = 0; i < n; i++) {
        bump(k);
        a[i] = k + twice(i) + twice(k + 1);
        trade(b[i], b[n - i]);
        int at = i;
        step_and_mark(at, keys[at]);
    }
    return k;
}

static double by_alias(int n)
{
    int k = 0;
    int &same = k;
    for (int i = 0; i < n; i++) {
        k++;
        a[i] = same;
    }
    for (int i = 0; i < n; i++) {
        double &element = b[i];
        element = b[0] * 2;
    }
    return k;
}

static double by_lambda(int n)
{
    int k = 3;
    auto look = [&] { return k; };
    for (int i = 0; i < n; i++) {
        k = i;
        a[i] = look();
        k = 0;
    }
    return 0;
}

static void fail_at(int i)
{
    if (i == 5)
        throw i;
}

static double by_handler(int n)
{
    int i = 0, k = 0;
    try {
        for (i = 0; i < n; i++) {
            k += 2;
            fail_at(i + 0);
        }
        k = i = -1;
    } catch (int) {
    }
    return i * 100 + k;
}

static double by_member(int n)
{
    Total total;
    total.add(a, n);
    total.add(&total.sum, n > 0);
    for (int i = 0; i < n; i++)
        c[i] = b[i] * total.sum;
    return total.sum;
}

int main()
{
    CHECK(by_reference);
    CHECK(by_alias);
    CHECK(by_lambda);
    CHECK(by_handler);
    CHECK(by_member);
}
