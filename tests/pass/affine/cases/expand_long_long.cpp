// The temporary is long long, the element long.
// run: apply --passes 'expand'
// expect: fired expand
#include <stdio.h>
#include <algorithm>
#define N 40
int a[N][N], b[N][N];
long c[N][N];
void kernel(int n)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            long long s = 0;
            for (int k = 0; k < n; k++)
                s = std::max(s, 1LL * a[i][k] * b[k][j]);
            c[i][j] = s / n;
        }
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
