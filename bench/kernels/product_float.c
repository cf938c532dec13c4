/* C = C + A B in single precision. The values are small whole numbers, so every order of the sums
 * gives the same checksum. */
#include "kernel.h"

#ifdef WITH_BLAS
#include <cblas.h>

static void multiply(int n, float a[n][n], float b[n][n], float c[n][n])
{
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, *a, n, *b, n, 1, *c, n);
}
#else
static void multiply(int n, float a[n][n], float b[n][n], float c[n][n])
{
    for (int i = 0; i < n; i++)
        for (int k = 0; k < n; k++)
            for (int j = 0; j < n; j++)
                c[i][j] += a[i][k] * b[k][j];
}
#endif

static void *small_numbers(size_t count, int modulus)
{
    float *values = zeroes(count);
    for (size_t i = 0; i < count; i++)
        values[i] = (float)(i * 31 % modulus);
    return values;
}

int main(int argc, char **argv)
{
    int n = size_from(argc, argv, 1000);
    size_t count = (size_t)n * n;
    float *c = small_numbers(count, 7);
    void *a = small_numbers(count, 11), *b = small_numbers(count, 13);
    double *wide = noise(count, 1), start = now();
    multiply(n, a, b, (void *)c);
    double seconds = now() - start;
    for (size_t i = 0; i < count; i++)
        wide[i] = c[i];
    report(now() - seconds, wide, count);
    return 0;
}
