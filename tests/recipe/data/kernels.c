/* Small kernels for recipes, each called at sizes around a vector's and a tile's. */
#include <stdio.h>

#define N 21

static double a[N][N], b[N][N], c[N][N];
static float x[N], y[N];

static void product(int n, double C[N][N], double A[N][N], double B[N][N])
{
    // the hot one
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                C[i][j] += A[i][k] * B[k][j];
}

static void scale(int n, float *to, const float *from, float weight)
{
    int i;
again:
    for (i = 1; i < n; i++) {
        to[i] = from[i - 1] * weight;
        to[i] += from[i] / 2.0f;
    }
    if (n-- == N)
        goto again;
}

static void relax(int steps, int n, double u[N][N], double v[N][N])
{
    for (int t = 0; t < steps; t++) {
        for (int i = 1; i < n - 1; i++)
            for (int j = 1; j < n - 1; j++)
                v[i][j] = (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]) / 4;
        for (int i = 1; i < n - 1; i++)
            for (int j = 1; j < n - 1; j++)
                u[i][j] = v[i][j];
    }
}

static void fill(void)
{
    for (int cell = 0; cell < N * N; cell++) {
        a[cell / N][cell % N] = cell % 13;
        b[cell / N][cell % N] = cell % 7 - 3;
        c[cell / N][cell % N] = cell % 5;
        x[cell % N] = y[cell % N] = (float)(cell % 11) / 7;
    }
}

static void show(void)
{
    double sum = 0;
    for (int cell = 0; cell < N * N; cell++)
        sum += (c[cell / N][cell % N] + a[cell / N][cell % N] + x[cell % N]) * (cell + 1);
    printf("%.17g\n", sum);
}

int main(void)
{
    for (int n = 0; n <= N; n++) {
        fill();
        product(n, c, a, b);
        product(n % 3, c, c, b);
        scale(n, x, y, 0.3f);
        scale(n, x, x, 0.7f);
        relax(n % 6, n, a, b);
        show();
    }
    return 0;
}
