// run: apply --passes unroll
// flags: -fsanitize=undefined -fno-sanitize-recover=all
// expect: fired unroll 10
// expect: refused jump
// expect: refused bounds-change
// expect: refused may-wrap
// expect: refused opaque
// expect: refused counter-changes
// expect: refused unknown-step
// expect: contains a[i + 3]
// run: apply --passes 'unroll(factor=3,full=0)'
// expect: fired unroll 10
#include "../../data/check.h"

#define THREE 3

static double plain(int n)
{
    for (int i = 0; i < n; i++) {
        double t = b[i] * 2;
        a[i] += t;
    }
    return 0;
}

static double counter_is_read(int n)
{
    int i;
    for (i = 2; i <= n; i += 3)
        a[i] = a[i - 1] + i;
    return i;
}

static double downward(int n)
{
    int i;
    for (i = n - 1; i >= 0; i--)
        a[i] = a[i + 1] * 0.5;
    return i;
}

static double unsigned_downward(int n)
{
    unsigned i;
    for (i = n + 3; i > 0; i--)
        a[i] += a[i - 1];
    return i;
}

static double near_the_top(int n)
{
    long sum = 0;
    int i;
    for (i = INT_MAX - n - 3; i < INT_MAX; i++)
        sum += i;
    return sum + i;
}

static double whole_range(int n)
{
    long sum = n;
    int i;
    for (i = INT_MIN + n + 3; i < INT_MAX - 65536; i += 65536)
        sum += i;
    return sum + i;
}

static double unsigned_limit(int n)
{
    size_t count = n + 3;
    for (int i = 0; i != (int)count; i++)
        a[i] += i;
    return 0;
}

static double short_loop(int n)
{
    int i;
    for (i = 0; i < 3; i++)
        a[i] += n;
    return i;
}

static double short_by_macro(int n)
{
    for (int i = 0; i < THREE; i++)
        a[i] += n;
    return 0;
}

static double leaves(int n)
{
    for (int i = 0; i < n; i++) {
        if (b[i] > 2)
            break;
        a[i] = 0;
    }
    return 0;
}

static double shrinks(int n)
{
    for (int i = 0; i < n; i++)
        n--;
    return n;
}

static double wraps(int n)
{
    int count = 0;
    for (unsigned i = 3 * (n + 3); i > 0; i -= 3)
        count++;
    return count;
}

static double remembers(int n)
{
    for (int i = 0; i < n; i++) {
        static int calls;
        a[i] = ++calls;
    }
    return 0;
}

static double skips(int n)
{
    for (int i = 0; i < n; i++)
        a[i++] = 0;
    return 0;
}

static double strides(int n)
{
    int step = n > 4 ? 2 : 3;
    for (int i = 0; i < n; i += step)
        a[i] = 0;
    return 0;
}

static double shadows(int n)
{
    for (int i = 0; i < n; i++) {
        int n = 2;
        a[i] = n;
    }
    return 0;
}

int main(void)
{
    CHECK(plain);
    CHECK(counter_is_read);
    CHECK(downward);
    CHECK(unsigned_downward);
    CHECK(near_the_top);
    CHECK(whole_range);
    CHECK(unsigned_limit);
    CHECK(short_loop);
    CHECK(short_by_macro);
    CHECK(leaves);
    CHECK(shrinks);
    CHECK(wraps);
    CHECK(remembers);
    CHECK(skips);
    CHECK(strides);
    CHECK(shadows);
    return 0;
}
