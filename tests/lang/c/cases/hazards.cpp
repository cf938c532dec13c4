// C++ that invites a wrong rewrite. Whatever is done to it, it prints the same.
// run: apply --passes 'unroll(factor=2)'
// expect: fired unroll
// run: apply --passes 'tile(size=2)'
// expect: remark an object with a constructor or a destructor
// expect: remark throw std::runtime_error
// expect: remark a reference that may not stay bound
// run: apply --passes 'interchange,scalar-replace,hoist,cse'
// expect: contains Noisy noisy(i);
#include <algorithm>
#include <cstdio>
#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

static long grid[5][5];
static long order;

struct Noisy {
    int id;
    explicit Noisy(int id) : id(id) {}
    ~Noisy() { order = order * 3 % 1009 + id; }
};

static void destructors()
{
    for (int j = 0; j < 5; j++)
        for (int i = 0; i < 5; i++) {
            Noisy noisy(i);
            grid[i][j] += 1;
        }
}

static int exceptions()
{
    int i = 0, j = 0;
    for (int round = 0; round < 2; round++)
        for (int again = 0; again < 2; again++)
            try {
                for (j = 0; j < 5; j++)
                    for (i = 0; i < 5; i++) {
                        if (i + j == 6)
                            throw std::runtime_error("enough");
                        grid[i][j] += 2;
                    }
            } catch (const std::exception &) {
                order += i * 10 + j;
            }
    return i;
}

static void rebound()
{
    for (int j = 0; j < 5; j++)
        for (int i = 0; i < 4; i++) {
            int k = i;
            long &cell = grid[k][j];
            k++;
            cell += grid[k][j];
        }
    for (int j = 0; j < 5; j++)
        for (int i = 0; i < 4; i++) {
            const long &copy = grid[i][j] + 0, &wide = j;
            const double &converted = grid[i][j];
            grid[i][j] = 1;
            grid[i][j] += copy + wide + (long)converted;
        }
    for (int j = 0; j < 5; j++) {
        long &first = grid[j][0];
        for (int j = 1; j < 5; j++)
            first += grid[j][1];
    }
}

static void growing(std::vector<long> &cells, std::vector<bool> &bits, long &total)
{
    for (std::size_t i = 0; i < cells.size(); i++)
        if (cells[i] % 2 && cells.size() < 9)
            cells.push_back(cells[i] + 2);
    for (int j = 0; j < 3; j++)
        for (int i = 0; i < 3; i++) {
            bits[i * 3 + j] = !bits[j * 3 + i];
            total += cells[i * 3 + j];
        }
    for (long &cell : cells)
        cell += total;
    for (long cell : cells)
        total += cell++;
}

struct Base {
    long cells[9] = {1, 2, 3, 4, 5, 6, 7, 8, 9};
    virtual long &at(int i) { return cells[i]; }
    long &plain(int i) { return cells[i]; }
    virtual ~Base() = default;
};

struct Mirrored : Base {
    long cells[9] = {};
    long &at(int i) override { return Base::cells[8 - i]; }
};

static void dispatched(Base &base, Mirrored &mirrored)
{
    for (int j = 0; j < 3; j++)
        for (int i = 0; i < 3; i++)
            base.at(i * 3 + j) += base.plain(j * 3 + i);
    for (int j = 0; j < 3; j++)
        for (int i = 0; i < 3; i++)
            mirrored.plain(i * 3 + j) += mirrored.cells[i] + i;
    for (int j = 0; j < 3; j++)
        for (int i = 0; i < 3; i++) {
            mirrored.cells[i * 3 + j] += mirrored.Base::cells[j];
            mirrored.Base::cells[i] += mirrored.cells[j] % 5;
        }
}

namespace outer {
const int step = 2;
enum class Side { left = 1, right = 3 };
inline int scaled(int i) { return i * step + static_cast<int>(Side::right); }
} // namespace outer

static unsigned char narrow(unsigned char i, int extra = 3) { return i + 250 + extra; }

template <class Function> void each(int n, Function function)
{
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
            function(i, j);
}

template <class T> T folded(const T *cells, int n)
{
    T total{};
    for (int i = 0; i < n; i++)
        total = total + cells[i] + total;
    return total;
}

template <class T> T halved(T value) { return value / 2; }
#define HALF_OF_I halved<double>(i)

static void scopes(int step)
{
    std::map<int, long> seen;
    int limit = 5;
    auto shrink = [&limit] { limit = std::max(limit - 1, 2); };
    for (int i = 0; i < limit; i++) {
        seen[i % 2] += outer::scaled(i) + step + narrow(i + 255) + narrow(i, 1);
        shrink();
    }
    for (int i = 0; i < 5; i++)
        grid[i][0] += outer::scaled(i) + step + narrow(i + 254, 7) + std::min(i, std::max(step, 3));
    for (int i = 0; i < 5; i++)
        order += 2 * HALF_OF_I;
    for (const auto &[key, value] : seen)
        order += key * value;
    if (int rest = order % 3; rest > 0)
        for (int i = 0; i < rest; i++)
            order += i;
    each(3, [](int i, int j) { order = order * 7 % 1009 + i - j; });
}

int main()
{
    std::vector<long> cells{1, 2, 3};
    std::vector<bool> bits(9);
    Mirrored mirrored;
    const std::string words[] = {"a", "b", "c"};
    destructors();
    order += exceptions();
    rebound();
    cells.reserve(9);
    growing(cells, bits, cells[1]);
    dispatched(mirrored, mirrored);
    scopes(4);
    for (int i = 0; i < 25; i++)
        std::printf("%ld %ld %d %ld\n", grid[i / 5][i % 5], cells[i % 9], int(bits[i % 9]),
                    mirrored.at(i % 9) * 100 + mirrored.cells[i % 9]);
    std::printf("%ld %ld %s\n", order, folded(cells.data(), 5), folded(words, 3).c_str());
}
