/* Implicit heat flow along many rods: one tridiagonal system for each rod and step, solved by the
 * Thomas algorithm in a workspace that the caller lends. */
#include <stdio.h>
#include <stdlib.h>

static void solve(int systems, int n, const double *lower, const double *diagonal,
                  const double *upper, double *x, double *work)
{
    for (int s = 0; s < systems; s++) {
        double pivot = diagonal[s * n];
        x[s * n] = x[s * n] / pivot;
        for (int k = 1; k < n; k++) {
            work[k] = upper[s * n + k - 1] / pivot;
            pivot = diagonal[s * n + k] - lower[s * n + k] * work[k];
            x[s * n + k] = (x[s * n + k] - lower[s * n + k] * x[s * n + k - 1]) / pivot;
        }
        for (int k = n - 2; k >= 0; k--)
            x[s * n + k] -= work[k + 1] * x[s * n + k + 1];
    }
}

static double *numbers(int count)
{
    double *values = calloc((size_t)count, sizeof(double));
    if (!values) {
        perror("calloc");
        exit(1);
    }
    return values;
}

int main(int argc, char **argv)
{
    const int systems = argc > 1 ? atoi(argv[1]) : 300, n = argc > 2 ? atoi(argv[2]) : 100;
    double *lower = numbers(systems * n), *diagonal = numbers(systems * n);
    double *upper = numbers(systems * n), *x = numbers(systems * n), *work = numbers(n);
    for (int i = 0; i < systems * n; i++) {
        lower[i] = -0.1 - (i % 7) * 0.01;
        upper[i] = -0.1 - (i % 5) * 0.01;
        diagonal[i] = 1 - lower[i] - upper[i];
        x[i] = i % 31;
    }
    for (int step = 0; step < 4000; step++)
        solve(systems, n, lower, diagonal, upper, x, work);
    double checksum = 0;
    for (int i = 0; i < systems * n; i++)
        checksum += x[i] * (i % 13 + 1);
    printf("checksum %.15e\n", checksum);
    free(lower);
    free(diagonal);
    free(upper);
    free(x);
    free(work);
    return 0;
}
