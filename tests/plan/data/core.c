/* Rows can be jammed in the copy, but not in the loop that has the work, whose sum is ordered. */
#include <stdio.h>

enum { N = 200 };
static double u[N][N], v[N][N], w[N][N], weight[N];

static double relax(int steps)
{
    double change = 0;
    for (int t = 0; t < steps; t++) {
        change = 0;
        for (int i = 1; i < N - 1; i++)
            for (int j = 1; j < N - 1; j++) {
                double step = weight[j] * (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]) +
                              w[i][j] * w[i - 1][j] - w[i + 1][j] * u[i][j];
                change += step * step;
                v[i][j] = u[i][j] + step / 8;
            }
        for (int i = 1; i < N - 1; i++)
            for (int j = 1; j < N - 1; j++)
                u[i][j] = v[i][j];
    }
    return change;
}

int main(void)
{
    for (int i = 0; i < N * N; i++)
        w[i / N][i % N] = 1 + (weight[i % N] = 1.0 / (8 + i % 7));
    printf("%a\n", relax(2000));
    return 0;
}
