// flags: -D_GLIBCXX_ASSERTIONS
// run: apply --passes unroll-jam
// expect: fired unroll-jam 1
#include <cstdio>
#include <vector>
void sum(const std::vector<std::vector<double>> &l, double *y, int n)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j <= i; j++)
            y[j] += l[i][j];
}
int main()
{
    std::vector<std::vector<double>> l;
    for (int i = 0; i < 9; i++)
        l.emplace_back(i + 1, 1.0);
    double y[9] = {0};
    sum(l, y, 9);
    std::printf("%g\n", y[0]);
}
