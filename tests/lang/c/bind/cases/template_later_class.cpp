// run: apply --passes unroll
// expect: refused output-invalid
// expect: remark undeclared identifier 'Point'
// expect: unchanged
// flags: -std=c++17
#include <cstdio>
#include <vector>
template <class V> void shift(const V &w, double *y, int n)
{
    for (int i = 0; i < n; i++)
        y[i] += w[0].x;
}
struct Point { double x; };
int main()
{
    double y[5] = {0};
    shift(std::vector<Point>(1, Point{2}), y, 5);
    std::printf("%g\n", y[4]);
}
