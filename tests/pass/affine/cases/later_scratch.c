// A later loop stores into the scratch array under a condition.
// run: apply --passes expand
// expect: fired expand
#include <stdio.h>
#define N 37
double a[N][N], b[N][N], c[N][N], f[N * N], v[N], w[N], s;

void kernel(int n, int m)
{
    for (int t = 0; t < 3; t++) {
        for (int i = 0; i < n; i++) {
            for (int k = 0; k < n; k++)
                w[k] = a[k][i];
            for (int k = 0; k < n; k++)
                c[k][i] += w[n - 1 - k];
        }
        for (int k = 0; k < n; k++)
            if (c[k][0] > 9)
                w[k] = 0;
    }
}

int main(void)
{
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) {
            a[i][j] = (i * 7 + j * 3) % 11 + 1;
            b[i][j] = (i * 5 + j) % 13 + 1;
        }
    kernel(N, N);
    double sum = s;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            sum += (c[i][j] + f[i * N + j] + v[i] + w[j]) * (i + 2 * j + 1);
    printf("%.17g %g\n", sum, s);
    return 0;
}
