// A test joined by &, and a header with two counters.
// run: apply --passes 'interchange(routine=both, order=c:r)'
// expect: fired interchange
// run: apply --passes 'interchange(routine=two_counters)'
// expect: refused not-affine
// run: apply --passes 'normalize,induction,dead-code,interchange(routine=two_counters)'
// expect: fired interchange
#include <stdio.h>
static int a[20][20];

void both(int n)
{
    for (int r = 1; r < n; r++)
        for (int c = 0; (c < r) & ((c < 7) | (r == 9)); c++)
            a[c][r] += r + 1;
}

void two_counters(int n)
{
    for (int r = 0; r < n; r++)
        for (int c = 0, k = 0; c < n; c++, k += 3)
            a[c][r] += 1 + k;
}

int main(void)
{
    for (int n = 0; n < 20; n += 3)
        both(n), two_counters(n);
    for (int i = 0; i < 400; i++)
        printf("%d\n", a[i / 20][i % 20]);
}
