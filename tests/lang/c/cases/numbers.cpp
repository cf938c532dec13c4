// std::complex is a number, iterators count, and each instance of a template has its own rewrite.
// run: apply --passes 'interchange,tile(size=2),unroll(factor=2),scalar-replace'
// expect: fired interchange 6
// expect: remark a checked access, whose exception
// expect: remark an iterator is followed only
// expect: contains } else if constexpr (__is_same(T, float)) {
#include <complex>
#include <cstdio>
#include <vector>

using cplx = std::complex<double>;
const cplx I(0, 1);

static void product(int n, const std::vector<cplx> &a, const cplx *b, std::vector<cplx> &c)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                c[i * n + j] += a[i * n + k] * std::conj(b[k * n + j]);
}

static cplx field[5][5];
static double power[5][5];

static void forms(int n, double scale)
{
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++) {
            cplx zero, one = 1, both(i, j), braced{0.5, 0.25 * j};
            const cplx copy = field[i][j];
            std::complex<float> narrow(i, 0.1f);
            zero = {scale, 1.0 / (i + 1)};
            one *= 2;
            one /= both + 1.0;
            field[i][j] = -copy * I + scale * (one - braced) / cplx(2, i) + cplx(narrow) +
                          std::exp(I * (0.1 * i)) + std::polar(1.0, 0.2 * j) + zero;
            power[i][j] = std::norm(field[i][j]) + both.real() - copy.imag() + (copy == zero);
        }
}

/* The sum is also an element. */
static void gather(int n, cplx &sum)
{
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
            sum += field[i][j];
}

struct Body {
    double place, force;
};

static void pull(std::vector<Body> &bodies, const std::vector<double> &sources)
{
    for (auto it = bodies.begin(); it != bodies.end(); ++it)
        for (std::vector<double>::const_iterator s = sources.begin(); s != sources.end(); s++)
            it->force += *s / (1 + (*it).place);
}

static void not_counted(std::vector<double> &v)
{
    for (int round = 0; round < 2; round++)
        for (auto it = v.begin(); it != v.end(); ++it)
            *it += it - v.begin();
    for (int round = 0; round < 2; round++)
        for (auto it = v.begin(); it != v.end(); ++it)
            if (*it > 3 && v.end() - it > 1)
                *++it = 1;
    for (int j = 0; j < 2; j++)
        for (int i = 0; i < 2; i++)
            v.at(i * 2 + j) += i;
}

template <class T> T blend(int n, T (*grid)[5])
{
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
            grid[i][j] = (grid[i][j] + T(i + 1)) / T(3);
    return grid[2][3];
}

int main()
{
    std::vector<cplx> a(25), b(25), c(25);
    std::vector<Body> bodies{{1, 0}, {2, 0}, {3, 0}};
    std::vector<double> sources{1, 2, 3, 4, 5};
    static float singles[5][5];
    static int wholes[5][5];
    for (int i = 0; i < 25; i++) {
        a[i] = cplx(i % 7, 1.0 / (i + 1));
        b[i] = {0.1 * i, -1};
    }
    for (int n = 0; n <= 5; n++) {
        product(n, a, n == 3 ? c.data() : b.data(), c);
        forms(n, 0.3);
        gather(n, field[1][0]);
        pull(bodies, sources);
        not_counted(sources);
        std::printf("%a %a %d\n", blend(n, power), blend(n, singles), blend(n, wholes));
    }
    for (int i = 0; i < 25; i++)
        std::printf("%a %a %a %a %a %a %a\n", c[i].real(), c[i].imag(), field[i / 5][i % 5].real(),
                    field[i / 5][i % 5].imag(), power[i / 5][i % 5], bodies[i % 3].force,
                    sources[i % 5]);
}
