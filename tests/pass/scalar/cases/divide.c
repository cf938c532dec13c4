// run: apply --passes 'divide(routine=extremes), divide(routine=compound), divide(routine=behind_a_pointer), divide(routine=digits)'
// expect: fired divide 4
// run: apply --passes 'divide(routine=left_alone)'
// expect: refused nothing-to-do
// expect: unchanged
#include "../../data/check.h"

static const int values[] = {INT_MIN, INT_MIN + 1, -2147483646, -40009, -49, -7, -3, -2, -1, 0, 1, 2, 3,
                             7, 49, 40009, 65536, 715827882, 1073741824, 2147483646, INT_MAX};
enum { VALUES = sizeof values / sizeof values[0] };

static unsigned long extremes(int by, unsigned char small)
{
    unsigned long hash = 0;
    for (int i = 0; i < VALUES; i++) {
        int x = values[i];
        if (by != 0 && (by != -1 || x != INT_MIN))
            hash = (hash * 31 + x / by) * 31 + x % by;
        if (by != 0)
            hash = (hash * 31 + (unsigned)x / by) * 31 + x % (unsigned)by;
        if (small)
            hash = hash * 31 + x / 3 % small / small;
    }
    return hash;
}

static double all_divisors(int n)
{
    for (int i = 0; i < VALUES; i++)
        keys[i] = (int)(extremes(values[i], n + 3) % 1000003);
    return 0;
}

static double compound(int n)
{
    for (int i = 0; i < n; i++) {
        keys[i] %= n;
        keys[i + 1] /= -n;
    }
    return 0;
}

static void behind_a_pointer(int n, const int *by)
{
    for (int i = 0; i < n; i++)
        a[i] = (i - 4) % *by;
}

static double no_divisor(int n)
{
    behind_a_pointer(n, n > 0 ? &n : NULL);
    return 0;
}

static double digits(int n)
{
    int sum = 0, rest = 1234567890;
    while (n > 1 && rest) {
        sum += rest % n;
        rest /= n;
    }
    return sum;
}

static double left_alone(int n)
{
    long wide = n;
    int k = 0;
    for (int i = 0; i < n; i++) {
        keys[i] = keys[i] % 7 + (int)(i * 4000000000L % wide) + k++ % n;
        keys[i] += i % (keys[0] | 1);
    }
    return 0;
}

int main(void)
{
    CHECK(all_divisors);
    CHECK(compound);
    CHECK(no_divisor);
    CHECK(digits);
    CHECK(left_alone);
}
