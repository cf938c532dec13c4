// The value of a macro depends on where it stands.
// run: apply --passes inline
// expect: refused output-name
#include <stdio.h>
static void note(int i)
{
    printf("%s %d\n", __func__, i);
}
static void line(int *a, int i)
{
    a[i] = __LINE__;
}
int x[2];
int main(void)
{
    for (int i = 0; i < 1; i++) {
        note(i);
        line(x, i);
    }
    printf("%d\n", x[0]);
}
