/* The sample covariance of every pair of variables, with an observation a row. */
#include "kernel.h"

static void covariance(int rows, int n, double x[rows][n], double mean[n], double s[n][n])
{
    for (int p = 0; p < n; p++) {
        double total = 0;
        for (int row = 0; row < rows; row++)
            total += x[row][p];
        mean[p] = total / rows;
    }
    for (int p = 0; p < n; p++)
        for (int q = 0; q <= p; q++) {
            double total = 0;
            for (int row = 0; row < rows; row++)
                total += (x[row][p] - mean[p]) * (x[row][q] - mean[q]);
            s[p][q] = total / (rows - 1);
            s[q][p] = s[p][q];
        }
}

int main(int argc, char **argv)
{
    int n = size_from(argc, argv, 900);
    int rows = n + n / 3;
    void *x = noise((size_t)rows * n, 1), *mean = zeroes(n), *s = zeroes((size_t)n * n);
    double start = now();
    covariance(rows, n, x, mean, s);
    report(start, s, (size_t)n * n);
    return 0;
}
