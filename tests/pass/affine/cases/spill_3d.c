// A pointer to rows runs on into the next plane.
// run: apply --passes interchange
// expect: refused dependence
// expect: remark may run past its row
#include <stdio.h>
#define N 37
double a[N][N], b[N][N], c[N][N], f[N * N], v[N], w[N], s;
double u[4][3][5];
void kernel(int n, int m)
{
    for (int j = 0; j < 5; j++)
        for (int i = 0; i < 9; i++) {
            double (*rows)[5] = u[0];
            rows[i][j] = u[1][0][4 - j] + i + j;
        }
    for (int i = 0; i < 5; i++)
        s += u[1][1][i] * (i + 1) + u[0][1][i];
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
