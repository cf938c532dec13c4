// Lanes beyond the edge would call a function that never ends on zero.
// run: apply --passes rename,expand,distribute,register-tile
// expect: refused no-contraction
#include <stdio.h>
#define N 37
double a[N][N], b[N][N], c[N][N], f[N * N], v[N], w[N], s;
int p[N][N], q[N][N], r[N][N];
static int gcd(int x, int y)
{
    while (x != y)
        if (x > y)
            x -= y;
        else
            y -= x;
    return x;
}
void kernel(int n)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                r[i][j] += gcd(p[i][k], q[k][j]);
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
