// C = C + A B, on flat std::vectors.
#include "kernel.h"

#include <vector>

using Values = std::vector<double>;

#ifdef WITH_BLAS
#include <cblas.h>

static void multiply(int n, const Values &a, const Values &b, Values &c)
{
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, a.data(), n, b.data(), n, 1,
                c.data(), n);
}
#else
static void multiply(int n, const Values &a, const Values &b, Values &c)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                c[i * n + j] += a[i * n + k] * b[k * n + j];
}
#endif

static Values noisy(int n, unsigned seed)
{
    auto *data = static_cast<double *>(noise(size_t(n) * n, seed));
    Values values(data, data + size_t(n) * n);
    free(data);
    return values;
}

int main(int argc, char **argv)
{
    int n = size_from(argc, argv, 1000);
    Values a = noisy(n, 1), b = noisy(n, 2), c(a.size());
    double start = now();
    multiply(n, a, b, c);
    report(start, c.data(), c.size());
    return 0;
}
