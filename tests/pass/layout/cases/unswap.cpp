// run: apply --passes unswap
// expect: fired unswap 3
// expect: refused moving-pointer
// run: apply --passes 'unswap,tile(routine=heat, size=2:4)'
// expect: fired tile
#include <cstdio>
#include <utility>

double *heat(int n, int steps, double *now, double *next)
{
    for (int t = 0; t < steps; t++) {
        for (int i = 1; i < n - 1; i++)
            next[i] = 0.25 * (now[i - 1] + now[i + 1]) + t;
        std::swap(now, next);
    }
    return now;
}

// The swap stands in the middle, and the counter is read afterwards.
double middle(int first, int last, double *a, double *b)
{
    double sum = 0, *spare;
    int t;
    for (t = last; t >= first; t -= 2) {
        b[0] = a[1] + t;
        spare = a;
        a = b;
        b = spare;
        sum = sum * 0.5 + a[0] - b[1];
    }
    return sum + t + a[1];
}

void printing(unsigned steps, const double *a, const double *b)
{
    for (unsigned t = 0; t < steps; t++) {
        const double *spare = a;
        a = b;
        b = spare;
        std::printf("%a\n", *a);
    }
}

double *seen;
static double peek() { std::puts("peek"); return *seen; }

double unfit(int steps, double *a, double *b)
{
    double sum = 0, *spare = a;
    for (int t = 0; t < steps; t++) { spare = a; a = b; b = spare; sum += *a; }
    sum += *spare;
    seen = a;
    for (int t = 0; t < steps; t++) { std::swap(seen, b); sum += peek(); }
    for (int t = 0; t < steps; t++) { std::swap(a, b); sum += *a++; }
    return sum;
}

int main()
{
    for (int steps = 0; steps <= 5; steps++) {
        double a[9] = {1, 2, 3, 4, 5, 6, 7, 8, 9}, b[9] = {-1, 0.5};
        std::printf("%a ", heat(9, steps, a, b)[4]);
        std::printf("%a ", heat(7, steps, a, a + 1)[3]);
        std::printf("%a ", middle(1, 2 * steps - 1, a, b));
        printing(steps, a, b);
        std::printf("%a %a\n", unfit(steps, a, b), a[5] + b[6]);
    }
}
