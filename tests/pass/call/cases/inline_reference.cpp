// A reference binds to the place that a conditional, a cast or a call gives, so no copy will do.
// run: apply --passes inline
// expect: fired inline 1
// expect: refused argument
#include <algorithm>
#include <cstdio>

static double first = 1, second = 2;

static void bump(double &value) { value += 1; }
static void take(double &&value) { value += 1; }
static void grow(const double &by)
{
    second += by;
    first += by;
}

int main()
{
    for (int i = 0; i < 5; i++) {
        bump(i & 1 ? first : second);
        take(static_cast<double &&>(first));
        grow(i & 1 ? first : second);
        grow(std::max(first, second));
        grow(i * 0.5);
    }
    printf("%g %g\n", first, second);
}
