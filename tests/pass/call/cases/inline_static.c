// run: apply --passes inline
// expect: unchanged
#include <stdio.h>

static void count(double *out)
{
    static int calls;
    *out = ++calls;
}

int main(void)
{
    double a[4];
    count(a);
    for (int i = 1; i < 4; i++)
        count(a + i);
    printf("%g\n", a[3]);
    return 0;
}
