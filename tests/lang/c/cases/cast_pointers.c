/* A cast shows that pointers of two types may meet. */
// run: apply --passes 'reverse'
// expect: fired reverse
#include <stdio.h>
#define SHOW(value) printf("%s %g\n", __func__, (double)(value))

static void cast(void)
{
    float f[5] = {0};
    double out[4];
    int *p = (int *)(void *)f;
    for (int i = 0; i < 4; i++) {
        p[i + 1] = 0x40000000;
        out[i] = f[i];
    }
    SHOW(out[1] + out[2]);
}

int main(void)
{
    cast();
    return 0;
}
