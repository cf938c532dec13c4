// other-build: -DVERBOSE
// run: apply --passes induction
// expect: fired induction 1
#include <stdio.h>
int main(void)
{
    int k = 0, u[9] = {0};
    for (int i = 0; i < 4; i++) {
        u[k] = i;
        k += 2;
    }
#ifdef VERBOSE
    printf("%d slots\n", k);
#endif
    printf("%d\n", u[6]);
}
