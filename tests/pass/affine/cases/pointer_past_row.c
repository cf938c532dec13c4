// A pointer to the first element walks the whole matrix.
// run: apply --passes 'interchange(order=j:i)'
// expect: refused dependence
// expect: remark may run past its row
#include <stdio.h>
int a[4][4];
void f(void)
{
    for (int i = 1; i < 4; i++) {
        int *p = &a[0][0];
        for (int j = 0; j < 3; j++)
            a[i][j] = p[(i - 1) * 4 + j + 1] + 1;
    }
}
int main(void)
{
    f();
    printf("%d\n", a[3][0]);
}
