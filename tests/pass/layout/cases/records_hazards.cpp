// Classes that are more than their fields, and operands whose order or identity matters.
// run: apply --passes split-records,'unroll(factor=2)',hoist,cse
// expect: contains Counted c(i);
// expect: contains Logged l;
// expect: contains Odd o = odd[i];
// expect: contains Sized<WIDTH> s =
// expect: contains Optional o =
// expect: contains Vec kept = p[i];
// expect: fired split-records
// other-build: -DWIDTH=2 -DEXTRA
#include <cstdio>
#ifndef WIDTH
#define WIDTH 3
#endif

static int alive, made;
struct Counted { int v; Counted(int x) : v(x) {} ~Counted() { alive++; } };
struct Logged { int v; Logged() : v(made++) {} };
struct Odd { int v; Odd() : v(1) {} Odd(const Odd &o) : v(o.v + 1) {} };
template <int N> struct Sized { double v[N]; };
struct Optional {
    double x;
#ifdef EXTRA
    double y;
#endif
};
struct Vec {
    double x, y;
    Vec &operator*=(const double &s) { x *= s; y *= s; return *this; }
    Vec &operator+=(const Vec &o) { x += o.y; y += o.x; return *this; }
    const double &larger() const { return x > y ? x : y; }
    double take() { double old = x; x = 0; return old; }
    Vec operator/(int by) const { return {x / by, double(7 / by)}; }
    operator double() const { return x - y; }
};
struct Slot {
    int next, value;
    void set(const Slot &o) { next = o.next; value = o.value; }
};
struct Derived : Vec { double x; };

double classes(int n, const Odd *odd, Sized<WIDTH> *sized, Optional *optional)
{
    double sum = 0;
    for (int i = 0; i < n; i++) { Counted c(i); sum += c.v + alive; }
    for (int i = 0; i < n; i++) { Logged l; sum += l.v; }
    for (int i = 0; i < n; i++) { Odd o = odd[i]; sum += o.v; }
    for (int i = 1; i < n; i++) { Sized<WIDTH> s = sized[i - 1]; s.v[0] += 1; sized[i] = s; }
    for (int i = 1; i < n; i++) { Optional o = optional[i - 1]; o.x += 1; optional[i] = o; }
    return sum;
}

double operands(int n, Vec *p, Slot *slots, Derived *derived)
{
    double sum = 0;
    for (int i = 0; i < n; i++) { Vec v = p[i]; v *= v.x; v += v; sum += v.x - v.y; }
    for (int i = 0; i < n; i++) { Vec v = p[i]; v *= v.larger(); sum += v.x - v.y; }
    for (int i = 0; i < n; i++) { Vec v = p[i]; v *= i ? v.x : v.y; sum += v.y; }
    for (int i = 0; i < n; i++) { Vec v = p[i]; sum += i > 1 && v.take() > 0; sum += v.x; }
    for (int i = 0; i < n; i++) { Vec v = i ? p[i] / i : p[i]; sum += i ? (p[i] / i).y : v.y; }
    for (int i = 0; i < n; i++) { Vec v = p[i] / 2; v *= v; sum += v.y; }
    for (int i = 0; i < n; i++) slots[slots[0].next].set(slots[1 + i % 2]);
    for (int i = 0; i < n; i++) { derived[i] *= 2; Vec v = derived[i]; sum += v.x; }
    for (int i = 0; i < n; i++) { Vec kept = p[i]; auto bump = [&] { kept.x++; }; bump(); sum += kept.x; }
    return sum;
}

int main()
{
    for (int n = 0; n <= 4; n++) {
        Odd odd[4];
        Sized<WIDTH> sized[4] = {{{1, 2}}};
        Optional optional[4] = {};
#ifdef EXTRA
        optional[0].y = 5;
#endif
        Vec p[4] = {{2, 3}, {5, 0.5}, {1.5, 7}, {3, 3}};
        Slot slots[3] = {{0, 1}, {2, 20}, {0, 30}};
        Derived derived[4] = {};
        derived[1].Vec::x = 4;
        std::printf("%a ", classes(n, odd, sized, optional));
        std::printf("%a ", operands(n, p, slots, derived));
        std::printf("%d %d %a %a\n", slots[0].value, slots[2].value, sized[3].v[1], optional[3].x);
#ifdef EXTRA
        std::printf("%a\n", optional[3].y);
#endif
    }
}
