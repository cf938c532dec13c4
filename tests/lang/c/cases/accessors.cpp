// Accessors are seen through, and what is built from private members is printed by public means.
// A template is rewritten for each instance that the program uses, behind a test.
// run: apply --passes 'tile(size=4)'
// expect: fired tile 7
// expect: contains if constexpr (__is_same(Real, double))
// expect: contains if constexpr (__is_same(T, float) && Size == 6)
// run: apply --passes 'unroll-jam(factor=2)'
// expect: fired unroll-jam
#include <cstdio>
#include <vector>

class Matrix {
    std::vector<double> cells_;
    int rows_, columns_;

  public:
    Matrix(int rows, int columns) : cells_(rows * columns), rows_(rows), columns_(columns)
    {
        for (int i = 0; i < rows * columns; i++)
            cells_[i] = i % 7 + 0.25;
    }
    int rows() const { return rows_; }
    double &operator()(int i, int j) { return cells_[i * columns_ + j]; }
    double operator()(int i, int j) const { return cells_[i * columns_ + j]; }

    void shift(int columns_)
    {
        for (int j = 0; j < this->columns_; j++)
            for (int i = 0; i < rows(); i++)
                (*this)(i, j) += columns_;
    }
};

static void product(Matrix &c, const Matrix &a, const Matrix &b, int n)
{
    for (int i = 0; i < c.rows(); i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                c(i, j) += a(i, k) * b(k, j);
}

template <class Real> class Grid {
    std::vector<Real> cells;
    std::size_t width;

  public:
    explicit Grid(int n) : cells(n * n), width(n) {}
    Real *operator[](std::size_t row) { return cells.data() + row * width; }
    void relax();
};

template <class Real> void Grid<Real>::relax()
{
    for (std::size_t j = 0; j < width; j++)
        for (std::size_t i = 0; i < width; i++)
            (*this)[i][j] = Real(i) / 3 + Real(j);
}

static void twice(Grid<double> &grid, int n)
{
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
            grid[i][j] *= 2;
}

template <class T, int Size> void transpose(T (&to)[Size][Size], const T (&from)[Size][Size])
{
    for (int i = 0; i < Size; i++)
        for (int j = 0; j < Size; j++)
            to[i][j] = from[j][i] + T(i) / 2;
}

int main()
{
    for (int n : {1, 4, 5, 19}) {
        Matrix a(n, n), b(n, n), c(n, n);
        Grid<double> fine(n);
        Grid<int> coarse(n);
        b.shift(3);
        product(c, a, b, n);
        product(a, a, b, n);
        fine.relax();
        coarse.relax();
        twice(fine, n);
        for (int i = 0; i < n * n; i++)
            std::printf("%a %a %a %d\n", a(i / n, i % n), c(i / n, i % n), fine[0][i], coarse[0][i]);
    }
    float square[6][6] = {{1, 2, 3}, {4}};
    int small[3][3] = {{1, 2, 3}};
    transpose(square, square);
    transpose(small, small);
    std::printf("%a %d\n", square[5][1], small[2][0]);
}
