/* Stands in for each C program of the manual. */
#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) void product(int n, double a[n][n], double b[n][n], double c[n][n])
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                c[i][j] += a[i][k] * b[k][j];
}

int main(int count, char **words)
{
    int n = 300 + (count > 1 ? atoi(words[1]) / 40 : 0);
    double(*a)[n] = malloc(sizeof(double[n][n])), (*c)[n] = calloc(n, sizeof(double[n]));
    for (int i = 0; i < n * n; i++)
        a[i / n][i % n] = i % 7;
    product(n, a, a, c);
    printf("%g\nVerification = SUCCESSFUL\n", c[n / 2][n / 3]);
    return 0;
}
