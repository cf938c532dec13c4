// The nest overwrites a[0] through row, after pivot has saved it.
// run: apply --passes tile
// expect: refused alias
#include <stdio.h>
void f(int n, int *a)
{
    for (int i = 0; i < n; i++) {
        int *row = a + i * 8;
        int pivot = a[0];
        for (int j = 0; j < 8; j++)
            row[j] = row[j] - pivot;
    }
}
int a[64];
int main(void)
{
    for (int i = 0; i < 64; i++)
        a[i] = i + 5;
    f(8, a);
    printf("%d %d %d\n", a[0], a[3], a[19]);
}
