/* One nest of each kind that the planner knows, each with a fair share of the time. */
#include <stdio.h>

#ifdef SMALL
enum { N = 53, ROUNDS = 1 };
#else
enum { N = 240, ROUNDS = 12 };
#endif

static double a[N][N], b[N][N], c[N][N];
static int cost[N][N];

static void product(int n)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                c[i][j] += a[i][k] * b[k][j];
}

static void solve(int n)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < i; k++)
                c[i][j] -= a[i][k] * c[k][j] * 0.001;
}

static void smooth(int n)
{
    for (int t = 0; t < n; t++) {
        for (int i = 1; i < n - 1; i++)
            for (int j = 1; j < n - 1; j++)
                b[i][j] = (a[i - 1][j] + a[i + 1][j] + a[i][j - 1] + a[i][j + 1]) / 4;
        for (int i = 1; i < n - 1; i++)
            for (int j = 1; j < n - 1; j++)
                a[i][j] = b[i][j];
    }
}

static void align(int n)
{
    for (int i = 1; i < n; i++)
        for (int j = 1; j < n; j++)
            b[i][j] = (b[i - 1][j] + b[i][j - 1] + a[i][j]) / 3;
}

static void paths(int n)
{
    for (int k = 0; k < n; k++)
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
                cost[i][j] = cost[i][k] + cost[k][j] < cost[i][j] ? cost[i][k] + cost[k][j] : cost[i][j];
}

int main(int argc, char **argv)
{
    const int n = N + 1 - argc;
    double total = 0;
    (void)argv;
    for (int i = 0; i < N * N; i++) {
        a[i / N][i % N] = b[i % N][i / N] = i % 17 / 16.0;
        cost[i / N][i % N] = i * 7 % 101 + 1;
    }
    for (int round = 0; round < ROUNDS; round++) {
        product(n);
        solve(n);
        smooth(n);
        for (int again = 0; again < 30; again++)
            align(n);
        paths(n);
    }
    for (int i = 0; i < N * N; i++)
        total += (b[i / N][i % N] + c[i / N][i % N] + cost[i / N][i % N]) * (i % 5);
    printf("%a\n", total);
    return 0;
}
