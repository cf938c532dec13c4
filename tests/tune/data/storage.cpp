// Nests over the containers and classes of C++.
#include <cstdio>
#include <vector>

namespace physics {
class Field {
    std::vector<double> cells_;
    int side_;

  public:
    explicit Field(int side) : cells_(side * side, 1), side_(side) {}
    double &operator()(int i, int j) { return cells_[i * side_ + j]; }

    void member(double step)
    {
        for (int i = 0; i < side_; i++)
            for (int j = 0; j < side_; j++)
                cells_[i * side_ + j] += step;
    }
};

void accessor(Field &field, int n)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            field(i, j) += j + 1;
}
} // namespace physics

void nested(std::vector<std::vector<double>> &rows, const std::vector<double> &weights)
{
    for (std::size_t i = 0; i < rows.size(); i++)
        for (std::size_t j = 0; j < weights.size(); j++)
            rows[i][j] += weights[j];
}

int main()
{
    physics::Field field(10);
    std::vector<std::vector<double>> rows(5, std::vector<double>(7, 1));
    field.member(2);
    accessor(field, 10);
    nested(rows, std::vector<double>(7, 3));
    std::printf("%g %g\n", field(2, 3), rows[1][2]);
}
