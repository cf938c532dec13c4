// Run-time checks may call a getter of a template that the program itself never calls.
// run: apply --passes 'interchange(routine=plain)'
// expect: fired interchange
// expect: contains a.height()
// expect: remark reordered the loops to k, j, i
// run: apply --passes 'interchange(routine=specialized)'
// expect: unchanged
// expect: refused output-invalid
// run: apply --passes 'interchange(routine=computed)'
// expect: unchanged
// expect: refused output-invalid
#include <cstdio>
namespace grids {
template <class T> class Cube {
  public:
    Cube(T *data, int ny, int nx) : data(data), nx(nx), ny(ny) {}
    T &operator()(int k, int j, int i) { return data[i + nx * (j + ny * k)]; }
    int height() const { return this->ny; }

  private:
    T *data;
    int nx, ny;
};
template <> int Cube<float>::height() const { return 1000; }
} // namespace grids

template <class T> class Slab {
  public:
    Slab(T *data, int ny, int nx) : data(data), nx(nx), ny(ny) {}
    T &operator()(int k, int j, int i) { return data[i + nx * (j + ny * k)]; }
    int height() const { return ny + 1; }
    char low_byte() const { return ny; }

  private:
    T *data;
    int nx, ny;
};

static void plain(grids::Cube<double> &a, int n)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                a(k, j, i) = a(k, j, i) / 2 + i + 3 * j;
}

static void specialized(grids::Cube<float> &a, int n)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                a(k, j, i) = a(k, j, i) / 2 + i + 3 * j;
}

static void computed(Slab<double> &a, int n)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                a(k, j, i) = a(k, j, i) / 2 + i + 3 * j;
}

int main()
{
    static double wide[125];
    static float narrow[125];
    for (int n = 0; n <= 5; n++) { // from 4 on, the planes overlap
        grids::Cube<double> a(wide, 3, 5);
        grids::Cube<float> b(narrow, 3, 5);
        Slab<double> c(wide, 3, 5);
        plain(a, n);
        specialized(b, n);
        computed(c, n);
        for (int i = 0; i < 125; i++)
            std::printf("%a %a\n", wide[i], narrow[i]);
    }
}
