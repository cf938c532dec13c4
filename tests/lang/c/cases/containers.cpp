// Standard containers, references, range-for and lambdas go through the same passes as C.
// flags: -std=c++20
// run: apply --passes 'tile(size=4)'
// expect: fired tile 8
// expect: lacks .data()[
// run: apply --passes 'unroll(factor=3)'
// expect: fired unroll
// expect: contains rows[i][j + 2]
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <span>
#include <vector>

using Rows = std::vector<std::vector<double>>;

static void flat(int n, const std::vector<double> &from, std::vector<double> &to)
{
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
            to[i * n + j] = std::max(from[j * n + i], std::sqrt(to[i * n + j])) + 1;
}

static void nested(Rows &rows, const Rows &other, std::size_t width)
{
    for (std::size_t i = 0; i < rows.size(); ++i)
        for (std::size_t j = 0; j < width; ++j)
            rows[i][j] += other[j][i] * 0.5;
}

static void referenced(Rows &rows, int n)
{
    for (int i = 0; i < n; i++) {
        auto &row = rows[i];
        for (int j = 0; j < n; j++) {
            double &cell = row[j];
            cell = cell * 2 + j;
        }
    }
}

static void viewed(std::span<double> view, int n)
{
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
            view[i * n + j] -= i;
}

static void counted(std::vector<std::size_t> &cells, const std::vector<std::size_t> &weights)
{
    for (std::size_t i = 0; i < weights.size(); i++)
        for (std::size_t j = 0; j < weights.size(); j++)
            cells[j] += weights[i] * (i + 1);
}

namespace shapes {
struct Board {
    std::array<std::array<double, 9>, 9> cells{};
    double weights[9][9] = {};
    int size = 9;

    void fill()
    {
        for (int j = 0; j < size; j++)
            for (int i = 0; i < size; i++)
                cells[i][j] = weights[j][i] + i - 2 * j;
    }

    void scale(double factor)
    {
        for (auto &row : cells)
            for (double &cell : row)
                cell *= factor;
    }

    double total() const
    {
        double sum = 0;
        for (const auto &row : cells)
            for (auto cell : row)
                sum = sum * 0.5 + cell;
        return sum;
    }
};
} // namespace shapes

int main()
{
    for (int n : {0, 1, 4, 5, 9}) {
        std::vector<double> a(n * n, 2), b(n * n, 3);
        std::vector<std::size_t> counts(n, 1);
        Rows rows(n, std::vector<double>(n, 1));
        auto spread = [&](double step) {
            for (int j = 0; j < n; j++)
                for (int i = 0; i < n; i++)
                    a[i * n + j] += step * i + j;
        };
        spread(0.25);
        flat(n, a, b);
        flat(n, b, b);
        referenced(rows, n);
        nested(rows, Rows(rows), n);
        nested(rows, rows, n);
        viewed(b, n);
        counted(counts, counts);
        for (int i = 0; i < n * n; i++)
            std::printf("%a %a %zu\n", b[i], rows[i / n][i % n], counts[i % n]);
    }
    shapes::Board board;
    board.fill();
    board.scale(1.5);
    std::printf("%a\n", board.total());
}
