// The target wraps at every update.
// run: apply --passes 'register-tile'
// expect: refused no-contraction
#include <stdio.h>
#define N 40
unsigned a[N][N], b[N][N];
struct { unsigned x : 5; } c[N][N];
void kernel(int n)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                c[i][j].x = c[i][j].x / 2 + a[i][k] * b[k][j];
}
int main(void)
{
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            a[i][j] = (i * 7 + j * 3) % 11, b[i][j] = (i * 5 + j) % 13;
    kernel(N);
    double sum = 0;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            sum += (double)c[i][j].x * (i + 2 * j + 1);
    printf("%.17g\n", sum);
}
