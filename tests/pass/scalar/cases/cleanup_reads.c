// A cleanup function reads the last value of a temporary.
// run: apply --passes privatize
// expect: refused nothing-to-do
// expect: unchanged
#include <stdio.h>
static void show(int *p)
{
    printf("%d\n", *p);
}
int a[8];
int main(void)
{
    int last __attribute__((cleanup(show))) = 0;
    for (int i = 0; i < 8; i++) {
        last = i + 3;
        a[i] = last;
    }
}
