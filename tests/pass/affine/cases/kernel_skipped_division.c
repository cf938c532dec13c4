// The test keeps the division from k = 0, and the model knows where it holds.
// run: apply --passes 'register-tile'
// expect: refused no-contraction
#include <stdio.h>
#define N 40
int a[N][N], b[N][N], c[N][N];

void kernel(int n)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                { int t = a[i][k] * b[k][j]; c[i][j] += t + (k > 0 ? a[i][k] / k * b[k][j] : 0); }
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
            sum += (double)c[i][j] * (i + 2 * j + 1);
    printf("%.17g\n", sum);
}
