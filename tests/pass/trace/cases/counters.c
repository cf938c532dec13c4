// run: apply --passes 'unroll-period(routine=thirds),unroll-period(routine=colours),unroll-period(routine=given,period=3),unroll-period(routine=refused),split-phase'
// expect: fired unroll-period 3
// expect: remark unrolled i by its period of 6
// expect: contains m == 3
// expect: refused not-normal
// expect: refused nothing-to-do
// expect: fired split-phase 2
// expect: refused no-phase
// expect: remark 'flag' never changes
#include <stdio.h>

static long thirds(int n)
{
    long total = 0;
    for (int i = 1; i < n; i++)
        if (i % 3 == 0)
            total += i;
        else
            total -= (i & 1) ? 1 : 2;
    return total;
}

/* A negative dividend has a negative remainder. */
static long colours(int first, int n, int row)
{
    long total = 0;
    int i;
    for (i = first; i <= n; i++)
        total = total * 3 % 1009 + ((i + row) % 4 == 1 ? i : (i + row - 2) % 2);
    return total + i;
}

static long given(unsigned long n, unsigned m)
{
    long total = 0;
    for (unsigned long i = 0; i < n; i++)
        switch (i % m) {
        case 0:
            total += (long)i;
            break;
        default:
            total ^= 5;
        }
    return total;
}

static long refused(int n, int flag)
{
    long total = 0;
    for (int i = n; i > 0; i--)
        total += i % 2;
    for (int i = 0; i < n; i++)
        total += (i + total) % 3;
    for (int i = 0; i < n; i++)
        if (flag)
            total += i;
    return total;
}

static long latched(int n, int mark)
{
    long total = 0;
    int found = 0, i;
    for (i = 0; i < n; i++)
        if (found)
            total += i;
        else
            found = i * i > mark;
    return total + i;
}

static long warming(int n, int warm)
{
    long total = 0;
    int seen = 0;
    for (int i = n; i > 0; i -= 3) {
        total *= 2;
        if (seen < warm)
            seen++;
        else
            total += seen + i;
    }
    return total;
}

int main(void)
{
    for (int n = -1; n < 20; n++)
        for (int k = -7; k < 8; k++)
            printf("%ld %ld %ld %ld %ld %ld\n", thirds(n), colours(k, n, 2 - k * 2 % 5),
                   given((unsigned long)(n + 1), (unsigned)(k + 8)), refused(n, k), latched(n, k * 9),
                   warming(n, k));
}
