// run: apply --passes vectorize
// expect: fired vectorize 1
#include <cstdio>
#include <vector>
void scale(std::vector<std::vector<double>> &m, const double &s)
{
    for (auto &row : m)
        for (auto &x : row)
            x *= s;
}
int main()
{
    std::vector<std::vector<double>> m(2, std::vector<double>(3, 1.5));
    scale(m, 2);
    std::printf("%g\n", m[1][2]);
}
