// The element is too narrow to hold the sum.
// run: apply --passes 'expand'
// expect: fired expand
#include <stdio.h>
#define N 40
int a[N][N], b[N][N];
struct { int x : 8; } c[N][N];
void kernel(int n)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            int s = 0;
            for (int k = 0; k < n; k++)
                s += a[i][k] * b[k][j];
            c[i][j].x = s / n;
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
            sum += (double)c[i][j].x * (i + 2 * j + 1);
    printf("%.17g\n", sum);
}
