// Members of a union overlap whatever their types.
// run: apply --passes reverse
// expect: fired reverse
// run: apply --passes vectorize
// expect: fired vectorize
#include <stdio.h>
union U {
    float f;
    int i;
};
void f(int n, union U *p, union U *q)
{
    for (int i = 0; i < n; i++)
        p[i].f = q[i].i + 1;
}
union U u[9];
int main(void)
{
    f(8, u + 1, u);
    printf("%g\n", u[8].f);
}
