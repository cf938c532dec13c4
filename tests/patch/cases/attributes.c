// Only an attribute that bears on how a function is compiled keeps its tuned code in place.
// run: apply --marked --passes 'guard,unroll(factor=2)'
// expect: contains if (!apart_tuned(n, to, from)) {
// expect: remark the function has attributes that the new one would lack
// expect: lacks if (!special_tuned
#include <stdio.h>

__attribute__((noinline, hot))
static void
apart(int n, double *to, const double *from)
{
    for (int i = 0; i < n; i++)
        to[i] += from[i] / 3;
}

__attribute__((noinline, no_sanitize_address)) static void special(int n, double *to, const double *from)
{
    for (int i = 0; i < n; i++)
        to[i] -= from[i] / 7;
}

int main(void)
{
    double a[9] = {1, 2, 3, 4, 5, 6, 7, 8, 9}, b[9] = {0};
    for (int n = 0; n < 9; n++) {
        apart(n, b, a);
        special(n, a + 1, a);
        printf("%a %a\n", a[n], b[0]);
    }
    return 0;
}
