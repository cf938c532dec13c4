// run: apply --passes 'split-runs(block=4),split-runs,vectorize'
// expect: fired split-runs 7
// expect: fired vectorize
// expect: refused dependence
// expect: refused call
// expect: refused jump
// expect: refused nothing-to-do
// expect: remark an earlier iteration may write 'a'
// expect: remark an earlier iteration may write 'state'
// run: apply --passes 'unroll-trace(pattern=tff,block=2)'
// expect: fired unroll-trace 9
// expect: contains i += 3
// expect: contains continue;
// run: apply --passes 'unroll-trace(pattern=ft,ahead=false)'
// expect: fired unroll-trace 9
// expect: lacks i_end
// run: apply --passes 'unroll-trace(pattern=yes)'
// expect: refused bad-pattern
// expect: unchanged
// run: apply --passes 'split-runs(routine=kinds,branch=2)'
// expect: refused nothing-to-do
#include <limits.h>
#include <stdio.h>

enum { SIZE = 40 };

/* The mask may lie in what the loop writes. */
static void masked(int n, const char *mask, char *out)
{
    for (int i = 0; i < n; i++)
        if (mask[i] & 1)
            out[i] = (char)(i / 3);
}

static int kinds(int n, const int *kind, double *a)
{
    int i;
    for (i = n - 1; i >= 0; i -= 2) {
        if (kind[i] == 0)
            a[i] += 1;
        else if (kind[i] == 1)
            a[i] *= 2;
        else
            a[i] -= i;
    }
    return i;
}

static void own_element(unsigned n, double *a)
{
    for (unsigned i = 1; i < n; i++) {
        double excess = a[i] - 3;
        a[i] = excess > 0 ? excess : a[i - 1] + 1;
    }
}

static void window(int n, const int *kind, const double *in, double *restrict out)
{
    for (int i = 1; i < n - 1; i++)
        if (kind[i] > 0 && kind[i - 1] / kind[i] < 2) {
            double sum = 0;
            for (int k = -1; k <= 1; k++)
                sum += in[i + k];
            out[i] = sum;
        }
}

static int at_the_top(int n, const int *kind)
{
    int count = 0;
    for (int i = INT_MAX - n; i < INT_MAX; i++)
        if (kind[INT_MAX - 1 - i])
            count += i % 7;
    return count;
}

static int from_the_bottom(int first, int n, const int *kind)
{
    int count = 0;
    for (int i = first; i < n; i++)
        count += kind[i] ? i : 1;
    return count;
}

static void next_element(int n, double *a)
{
    for (int i = 0; i < n - 1; i++)
        if (a[i] > 2)
            a[i + 1] -= 2;
}

static int carried(int n)
{
    int state = 0, sum = 0;
    for (int i = 0; i < n; i++) {
        if (state == 2)
            sum += i, state = -1;
        state++;
    }
    return sum;
}

static void calls(int n, const int *kind)
{
    for (int i = 0; i < n; i++)
        if (kind[i] == 2)
            putchar('0' + i % 10);
}

static void jumps(int n, double *a)
{
    for (int i = 0; i < n; i++) {
        if (a[i] > 9)
            break;
        a[i] += 0.5;
    }
}

int main(void)
{
    for (int n = 0; n <= SIZE; n += 1 + n / 5)
        for (int run = 1; run < 20; run += 1 + run) {
            char bytes[SIZE + 1] = {0}, out[SIZE] = {0};
            int kind[SIZE];
            double a[SIZE], b[SIZE] = {0}, sum = 0;
            for (int i = 0; i < SIZE; i++)
                a[i] = bytes[i] = (char)(kind[i] = run == 1 ? i % 3 == 0 : i / run % 3);
            masked(n, bytes, out);
            masked(n, bytes, bytes + 1);
            printf("%d %d %d ", kinds(n, kind, a), at_the_top(n, kind), carried(n));
            printf("%d %d ", from_the_bottom(0, n, kind), from_the_bottom(INT_MAX, -n, kind));
            own_element((unsigned)n, a);
            window(n, kind, a, b);
            next_element(n, a);
            calls(n, kind);
            jumps(n, a);
            for (int i = 0; i < SIZE; i++)
                sum = sum * 0.9 + a[i] + 3 * b[i] + 5 * bytes[i] + 7 * out[i];
            printf(" %a\n", sum);
        }
}
