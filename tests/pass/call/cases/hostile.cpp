// Calls whose meaning is easy to change. Whatever is inlined must print what the calls did.
// run: apply --passes inline
// expect: fired inline
#include <array>
#include <cstdio>
#include <vector>

static double total, *first, *second;
static int made;

struct Counted {
    double value = 1;
    Counted() { made++; }
    Counted(const Counted &other) : value(other.value + 1) { made++; }
};
struct Base { double x = 1; };
struct Other { double y = 2; };
struct Both : Other, Base { double x = 30; };

static double kind(int) { total += 1; return 1; }
static double kind(long) { total += 2; return 2; }
static double kind(const double *) { total += 3; return 3; }
static double kind(double *) { total += 4; return 4; }
static double as_long(long k) { return kind(k); }
static double as_const(const double *p) { return kind(p); }
static void add_twice(const double &by) { total += by; total += by; }
static double copy_of_total() { return total; }
static double &the_total() { made++; return total; }
static void swap_ends(double *&one, double *&other) { double *held = one; one = other; other = held; *one += 1; }
static void by_copy(Counted own) { total += own.value; }
static void with_local(int k) { Counted own; total += own.value * k; }
static void in_base(Base *base) { base->x += 1; }
static void of_base(Base &base) { base.x *= 2; }
static void truncated(const int &k) { total += 0.5; total += k; }
static void ends(std::array<double, 3> &cells) { cells[0] += cells[2]; }
static void moves(int &at, double &cell) { at = (at + 1) % 3; cell += at; }
static void next_two(double *p) { p[1] += p[0]; }

int main()
{
    std::vector<double> v = {1, 2, 3, 4};
    std::array<double, 3> three = {5, 6, 7};
    Counted counted;
    Both both;
    int at = 0;
    double s = 0;
    first = &v[0], second = &v[2];
    for (int i = 0; i < 3; i++) {
        s += as_long(i);
        s += as_const(first);
        add_twice(total);
        add_twice(copy_of_total());
        add_twice(the_total());
        add_twice(+total);
        the_total() /= 64;
        swap_ends(first, second);
        by_copy(counted);
        with_local(i);
        in_base(&both);
        of_base(both);
        truncated(total);
        ends(three);
        moves(at, v[at]);
        next_two(v.data() + i);
        next_two(&three[i % 2]);
    }
    std::printf("%a %a %d %a %a %a %a %a %a\n", s, total, made, both.x, both.Base::x, v[0] + 3 * v[1],
                v[2] + 3 * v[3], three[0], three[1] + 3 * three[2]);
}
