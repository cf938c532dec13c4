// run: apply --passes induction
// flags: -fsanitize=undefined -fno-sanitize-recover=all
// expect: fired induction 9
// expect: refused nothing-to-do
// run: apply --passes 'induction,vectorize'
// expect: fired vectorize
#include "../../data/check.h"

static double twice(int n)
{
    int j = -1;
    for (int i = 0; i < n; i++) {
        j++;
        a[j] = b[i];
        j++;
        a[j] = c[i];
    }
    return j;
}

static double coupled(int n)
{
    int j = -1, k;
    for (int i = 0; i < n; i++) {
        k = j + 1;
        a[i] = b[k];
        j = k + 1;
    }
    return 0;
}

static double in_both_branches(int n)
{
    int j = 0;
    for (int i = 0; i < n; i++)
        if (b[i] > 0)
            a[j++] = 1;
        else
            a[j++] = 2;
    return j;
}

static double nest(int n)
{
    int k = 0;
    for (int i = 0; i < n / 4; i++) {
        for (int j = 1; j < n / 4; j++)
            a[k++] = grid[i][j];
        k++;
    }
    return k;
}

static double pointers(int n)
{
    double *to = a + 70;
    const double *from = b;
    for (int i = n; i > 0; i--) {
        *to = *from++;
        to -= 2;
    }
    return to - a;
}

static double wide_swing(int n)
{
    int k = INT_MIN + 5;
    long sum = 0;
    for (int i = 0; i < n; i++) {
        sum ^= k;
        k += 120000000;
    }
    return sum + k;
}

static double wraps(int n)
{
    unsigned k = 7;
    for (int i = 0; i < n; i++) {
        k += 4000000000u;
        a[i] = k;
    }
    return k;
}

static double by_variable(int n)
{
    int k = 0, stride = n & 1;
    for (int i = 1; i <= n; i += 2) {
        a[k] += 1;
        k = k + stride;
    }
    return k;
}

static double packs(int n)
{
    int j = 0;
    for (int i = 0; i < n; i++)
        if (b[i] > 0)
            a[j++] = b[i];
    return j;
}

static double grows(int n)
{
    int k = 0;
    for (int i = 0; i < n; i++)
        k += i;
    return k;
}

int main(void)
{
    CHECK(twice);
    CHECK(coupled);
    CHECK(in_both_branches);
    CHECK(nest);
    CHECK(pointers);
    CHECK(wide_swing);
    CHECK(wraps);
    CHECK(by_variable);
    CHECK(packs);
    CHECK(grows);
    return 0;
}
