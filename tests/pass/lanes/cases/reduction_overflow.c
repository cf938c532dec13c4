// flags: -fsanitize=undefined -fno-sanitize-recover=all
// run: apply --passes vectorize
// expect: fired vectorize 1
#include <stdio.h>
int main(void)
{
    int u[3] = {1500000000, 1500000000, 5}, s = -2000000000;
    for (int i = 0; i < 3; i++)
        s += u[i];
    printf("%d\n", s);
}
