// run: apply --passes normalize
// flags: -fsanitize=undefined -fno-sanitize-recover=all
// expect: fired normalize 10
// expect: refused jump
// expect: refused bounds-change
#include "../../data/check.h"

static double while_loop(int n)
{
    int i = 0;
    while (i < n) {
        a[i] = b[i];
        i++;
    }
    return i;
}

static double unknown_start(int n)
{
    int i = n;
    i /= 2;
    for (; n > i; i += 2)
        a[i] = b[i];
    return i;
}

static double two_counters(int n)
{
    int i, k;
    for (i = 0, k = 1; i < n; i++, k += 2)
        a[k] = b[i];
    return i + k;
}

static double tests_last(int n)
{
    int i = 2;
    do {
        a[i] = b[i];
        i++;
    } while (i < n);
    return i;
}

static double counts_down(int n)
{
    for (unsigned i = n + 3; i-- > 1;)
        for (unsigned j = 0; j + 1 < i; j++)
            grid[i][j] = grid[i - 1][j + 1];
    return 0;
}

static double until_zero(int n)
{
    size_t left = n + 3;
    while (left--)
        a[left] += a[left + 1];
    return left + 2;
}

static double stops_short(int n)
{
    int i;
    for (i = 1; i + 2 <= n; i++)
        a[i] += a[i + 2];
    return i;
}

static double strided(int n)
{
    int i;
    for (i = n; i > 0; i -= 3)
        a[i] += a[i + 3];
    return i;
}

static double declared_apart(int n)
{
    for (int i = 0, k = 5; i < n; i++, k++)
        a[k] = b[i];
    return 0;
}

static double skips(int n)
{
    int i = 0;
    while (i < n) {
        if (b[i] > 2)
            break;
        i++;
    }
    return i;
}

static double chases(int n)
{
    int i = 0;
    while (i < n) {
        n--;
        i++;
    }
    return i;
}

int main(void)
{
    CHECK(while_loop);
    CHECK(unknown_start);
    CHECK(two_counters);
    CHECK(tests_last);
    CHECK(counts_down);
    CHECK(until_zero);
    CHECK(stops_short);
    CHECK(strided);
    CHECK(declared_apart);
    CHECK(skips);
    CHECK(chases);
    return 0;
}
