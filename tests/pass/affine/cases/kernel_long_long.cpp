// The operand is long long, its element long.
// run: apply --passes 'register-tile'
// expect: fired register-tile
#include <stdio.h>
#include <algorithm>
#define N 40
long a[N][N], b[N][N];
long long c[N][N];
void kernel(int n)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                c[i][j] = std::max(c[i][j], (long long)a[i][k] * b[k][j]);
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
