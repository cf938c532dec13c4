// Two iterations update different bit-fields of one word, which is one memory location.
// run: apply --passes parallelize
// expect: refused alias
#include <stdio.h>
struct { unsigned x : 13, y : 13; } c[3];
void kernel(int n, int m)
{
    for (int i = 0; i < n; i++)
        for (int k = 0; k < m; k++) {
            c[i].x = c[i].x * 5 + 1;
            c[i + 1].y = c[i + 1].y * 5 + 3;
        }
}
int main(void)
{
    kernel(2, 20000001);
    printf("%d %d\n", c[1].x, c[1].y);
}
