// What follows the branch must not see the branch's typedef.
// run: apply --passes structure
// expect: refused no-target
// expect: unchanged
#include <stdio.h>
int a[4];
typedef int T;
int main(void)
{
    for (int i = 0; i < 4; i++) {
        if (i < 3) {
            typedef double T;
            if (i == 1)
                continue;
        }
        a[i] = (T)2.5 * 2;
    }
    printf("%d\n", a[0]);
}
