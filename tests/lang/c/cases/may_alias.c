// run: apply --passes reverse
// expect: fired reverse 1
#include <stdio.h>
typedef int __attribute__((may_alias)) word;
static void fill(word *bits, const float *f, double *out)
{
    for (int i = 0; i < 3; i++) {
        bits[i + 1] = 0x40000000;
        out[i] = f[i];
    }
}
int main(void)
{
    float f[4] = {0};
    double out[3];
    fill((word *)f, f, out);
    printf("%g %g %g\n", out[0], out[1], out[2]);
}
