// An inner declaration hides a name in an index's definition.
// run: apply --passes interchange
// expect: refused imperfect
// expect: unchanged
#include <stdio.h>
#define N 37
double a[N][N], b[N][N], c[N][N], f[N * N], v[N], w[N], s;

void kernel(int n, int m)
{
    for (int i = 0; i < n; i++) {
        const int row = i * m;
        for (int j = 0; j < n; j++) {
            int m = (int)a[j][i] % 2;
            f[row + j] = b[j][i] + m;
        }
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
