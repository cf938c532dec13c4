// A later statement sets the temporary under a condition.
// run: apply --passes expand
// expect: fired expand
#include <stdio.h>
#define N 37
double a[N][N], b[N][N], c[N][N], f[N * N], v[N], w[N], s;
int p[N][N], q[N][N], r[N][N];

void kernel(int n)
{
    for (int t = 0; t < n; t++) {
        for (int i = 0; i < n; i++) {
            s = 0;
            for (int k = 0; k < n; k++)
                s += a[k][i];
            v[i] += s;
        }
        if (v[0] > 1)
            s = -1;
    }
}

int main(void)
{
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) {
            a[i][j] = p[i][j] = (i * 7 + j * 3) % 11 + 1;
            b[i][j] = q[i][j] = (i * 5 + j) % 13 + 1;
        }
    kernel(N);
    double sum = s;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            sum += (c[i][j] + f[i * N + j] + r[i][j] + v[i] + w[j]) * (i + 2 * j + 1);
    printf("%.17g %g\n", sum, s);
    return 0;
}
