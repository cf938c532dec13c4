// The suffix that another build pastes to a number is not the variable of that name.
// run: apply --passes interchange
// expect: fired interchange
// other-build: -DSINGLE
#include <stdio.h>

#ifdef SINGLE
#define NUMBER(x) x##f
#else
#define NUMBER(x) x
#endif

static double a[20][20];

int main(void)
{
    double f = 3;
    f += a[1][1];
    for (int j = 0; j < 20; j++)
        for (int i = 0; i < 20; i++)
            a[i][j] = NUMBER(0.1) * i + f * j;
    printf("%a %a\n", a[3][5], a[19][19]);
    return 0;
}
