// Tuned code from methods, templates and namespaces.
// run: apply --marked --passes 'guard(work=8),unroll(factor=2)'
// expect: contains bool inside_tuned(double by)
// expect: contains if (!outside_tuned(
// expect: contains self.weight(
// expect: contains const int &n
// expect: contains if (!fill_tuned<T>(
// expect: contains if (!norm_tuned(v, &sum)) {
// expect: remark a name in it would mean something else
#include <cstdio>
#include <vector>

class Grid {
  public:
    explicit Grid(int size) : n(size), cells(size * size + 1, 1.0) {}
    void inside(double by)
    {
        for (int i = 0; i < n * n; i++)
            cells[i] *= by + i;
    }
    double outside() const;
    double weight(int i) const;

  private:
    int n;
    std::vector<double> cells;
};

double Grid::weight(int i) const
{
    static int calls;
    return i + ++calls;
}

double Grid::outside() const
{
    double sum = 0;
    const int last = n;
    for (int i = 0; i < last; i++)
        sum += cells[i] * weight(i) + this->n;
    return sum;
}

template <class T> void fill(int n, T *x)
{
    for (int i = 0; i < n; i++)
        x[i] = T(i) / 3;
}

namespace algebra {
double norm(const std::vector<double> &v)
{
    double sum = 0;
    for (int i = 0; i < (int)v.size(); i++)
        sum += v[i] * v[i];
    return sum;
}
} // namespace algebra

static int pick(double) { static int calls; return ++calls; }

static int overloaded(int n)
{
    int sum = 0;
    for (int i = 0; i < n; i++)
        sum += pick(i);
    return sum;
}

static int pick(int) { return 1000; }

int main()
{
    for (int n = 0; n < 12; n += 3) {
        Grid grid(n);
        std::vector<double> v(n);
        grid.inside(0.5);
        fill(n, v.data());
        std::printf("%g %g %d\n", grid.outside(), algebra::norm(v), overloaded(n) + pick(n));
    }
}
