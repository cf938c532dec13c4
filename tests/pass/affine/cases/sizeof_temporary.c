// sizeof names a temporary array, and a global has the same name.
// run: apply --passes expand
// expect: fired expand
#include <stdio.h>
#define LEN(x) (sizeof(x) / sizeof((x)[0]))
double b[8] = {1, 2, 3, 4, 5, 6, 7, 8}, c[8], t[100];
int main(void)
{
    for (int i = 0; i < 8; i++) {
        double t[3];
        for (int k = 0; k < 3; k++)
            t[k] = b[i] * k;
        c[i] = (t[0] + t[1] + t[2]) / (sizeof t / sizeof t[0]);
    }
    printf("%g\n", c[7]);
}
