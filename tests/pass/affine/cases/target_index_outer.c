// A temporary chooses the element that is updated.
// run: apply --passes register-tile
// expect: refused no-contraction
#include <stdio.h>
#define N 37
double a[N][N], b[N][N], c[N][N], f[N * N], v[N], w[N], s;
int p[N][N], q[N][N], r[N][N];

void kernel(int n)
{
    int at;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++) {
                at = i * n + j;
                f[at] += a[i][k] * b[k][j];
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
