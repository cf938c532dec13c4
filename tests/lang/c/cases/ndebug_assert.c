// whet-flags: -DNDEBUG
// other-build: -UNDEBUG
// run: apply --passes forward
// expect: fired forward 1
#include <assert.h>
#include <stdio.h>
int main(void)
{
    int at[3] = {2, 0, 1}, a[3], b[3] = {4, 5, 6};
    for (int i = 0; i < 3; i++) {
        int j = at[i];
        assert(j >= 0);
        a[i] = b[j];
    }
    printf("%d\n", a[0]);
}
