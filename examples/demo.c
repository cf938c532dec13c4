/* The covariance of a table of measurements and its square, written as a textbook would.
 *
 *     whet optimize examples/demo.c
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void covariance(int rows, int n, double data[rows][n], double cov[n][n])
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            double sum = 0;
            for (int k = 0; k < rows; k++)
                sum += data[k][i] * data[k][j];
            cov[i][j] = sum / (rows - 1);
        }
}

static void square(int n, double a[n][n], double result[n][n])
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            result[i][j] = 0;
            for (int k = 0; k < n; k++)
                result[i][j] += a[i][k] * a[k][j];
        }
}

int main(int argc, char **argv)
{
    int n = argc > 1 ? atoi(argv[1]) : 600, rows = n + 100;
    double(*data)[n] = malloc(sizeof(double[rows][n]));
    double(*cov)[n] = malloc(sizeof(double[n][n]));
    double(*squared)[n] = malloc(sizeof(double[n][n]));
    if (!data || !cov || !squared)
        return 1;

    for (int k = 0; k < rows; k++)
        for (int i = 0; i < n; i++)
            data[k][i] = (k * 7 + i * 13) % 101 / 50.0 - 1;
    covariance(rows, n, data, cov);
    square(n, cov, squared);

    double trace = 0;
    for (int i = 0; i < n; i++)
        trace += squared[i][i];
    printf("norm of the covariance: %.6f\n", sqrt(trace));
    free(data);
    free(cov);
    free(squared);
    return 0;
}
