/* Products in the forms that gemm takes. Whole numbers make every order of summing the same. */
#include <stdio.h>

enum { N = 9 };

static double a[N][N + 1], b[N][N + 2], c[N][N + 3];
static float x[N * N], y[N * N], z[N * N];

static void transposed(int m, int n, int depth, double scale)
{
    for (int k = 2; k < depth; k++)
        for (int i = 1; i < m; i++)
            for (int j = 0; j <= n; j++)
                c[i][j] = c[i][j] + scale * a[k][i] * b[j][k];
}

static void flat(int n, int width, float *to, const float *left, const float *right)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            float sum = 0;
            for (int k = 0; k < n; k++)
                sum += left[i * width + k] * right[k * width + j];
            to[i * width + j] = sum;
        }
}

static void triangle(int n)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < i; j++)
            for (int k = 0; k < n; k++)
                c[i][j] += a[i][k] * b[k][j];
}

int main(void)
{
    for (int cell = 0; cell < N * N; cell++) {
        a[cell / N][cell % N] = x[cell] = (float)(cell % 5);
        b[cell / N][cell % N] = y[cell] = (float)(cell % 7 - 3);
    }
    for (int n = 0; n < N; n++) {
        transposed(n, N - 1 - n, n + 1, 2);
        flat(n, n % 2 ? N : 3, z, x, y);
        triangle(n);
        double sum = 0;
        for (int cell = 0; cell < N * N; cell++)
            sum += (c[cell / N][cell % N] + z[cell]) * (cell + 1);
        printf("%.0f\n", sum);
    }
    return 0;
}
