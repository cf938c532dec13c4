/* Pointers to two members of a union. */
// run: apply --passes 'reverse'
// expect: fired reverse
#include <stdio.h>
#define SHOW(value) printf("%s %g\n", __func__, (double)(value))

static void members(void)
{
    union { float real[5]; int whole[5]; } both = {{0}};
    double out[4];
    int *p = both.whole;
    const float *f = both.real;
    for (int i = 0; i < 4; i++) {
        p[i + 1] = 0x40000000;
        out[i] = f[i];
    }
    SHOW(out[1] + out[2]);
}

int main(void)
{
    members();
    return 0;
}
