// C = A B, on a matrix class over std::vector.
#include "kernel.h"

#include <vector>

struct Matrix {
    int n;
    std::vector<double> values;

    Matrix(int size, unsigned seed) : n(size)
    {
        auto *data = static_cast<double *>(noise(size_t(n) * n, seed));
        values.assign(data, data + size_t(n) * n);
        free(data);
    }
    double &operator()(int i, int j)
    {
        return values[i * n + j];
    }
    double operator()(int i, int j) const
    {
        return values[i * n + j];
    }
};

static void multiply(const Matrix &a, const Matrix &b, Matrix &c)
{
    for (int i = 0; i < c.n; i++)
        for (int j = 0; j < c.n; j++) {
            double sum = 0;
            for (int k = 0; k < c.n; k++)
                sum += a(i, k) * b(k, j);
            c(i, j) = sum;
        }
}

int main(int argc, char **argv)
{
    int n = size_from(argc, argv, 1000);
    Matrix a(n, 1), b(n, 2), c(n, 3);
    double start = now();
    multiply(a, b, c);
    report(start, c.values.data(), c.values.size());
    return 0;
}
