// A directive in a template, in a branch, in a region, and over a member's bounds.
// flags: -fopenmp
// other-build: -fno-openmp -fopenmp-simd
// run: apply --passes partition,structure,interchange
// expect: fired partition 3
// expect: fired interchange
#include <cstdio>
#include <vector>

template <class T> void scale(std::vector<T> &a, int n)
{
#pragma omp parallel for
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
            a[i * n + j] = a[i * n + j] / 3 + j;
}

struct Grid {
    std::vector<double> cells;
    std::size_t n;
    void shift(bool is_wanted)
    {
        if (is_wanted) {
#pragma omp parallel for num_threads(2) // by columns
            for (std::size_t j = 0; j < n; ++j)
                for (std::size_t i = 0; i < n; ++i) {
                    if (i == j)
                        continue;
                    cells[i * n + j] += 0.5 * i;
                }
        } else
            cells.assign(n * n, 2);
    }
    void twice()
    {
#pragma omp parallel
      {
        for (int step = 0; step < 2; step++) {
#pragma omp for
            for (std::size_t j = 0; j < n; ++j)
                for (std::size_t i = 0; i < n; ++i)
                    cells[step ? i * n + j : j * n + i] *= 1.5 + j;
        }
      }
    }
};

int main()
{
    for (int n : {0, 1, 2, 7}) {
        Grid grid = {std::vector<double>(n * n, 1), std::size_t(n)};
        grid.shift(n != 2);
        scale(grid.cells, n);
        grid.twice();
        for (double cell : grid.cells)
            std::printf("%a\n", cell);
    }
}
