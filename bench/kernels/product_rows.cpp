// C = C + A B, on vectors of rows.
#include "kernel.h"

#include <vector>

using Matrix = std::vector<std::vector<double>>;

static void multiply(const Matrix &a, const Matrix &b, Matrix &c)
{
    for (size_t i = 0; i < a.size(); i++)
        for (size_t j = 0; j < b[0].size(); j++)
            for (size_t k = 0; k < b.size(); k++)
                c[i][j] += a[i][k] * b[k][j];
}

static Matrix noisy(int n, unsigned seed)
{
    auto *data = static_cast<double *>(noise(size_t(n) * n, seed));
    Matrix matrix;
    for (size_t i = 0; i < size_t(n); i++)
        matrix.emplace_back(data + i * n, data + (i + 1) * n);
    free(data);
    return matrix;
}

int main(int argc, char **argv)
{
    int n = size_from(argc, argv, 1000);
    Matrix a = noisy(n, 1), b = noisy(n, 2), c = noisy(n, 3);
    double start = now();
    multiply(a, b, c);
    std::vector<double> result;
    for (const auto &row : c)
        result.insert(result.end(), row.begin(), row.end());
    report(start, result.data(), result.size());
    return 0;
}
