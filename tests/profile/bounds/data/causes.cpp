// Each routine spends a tenth of a second of processor time on one thing.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <ctime>

static volatile double sink = 1.5;
static void *volatile block;

namespace model {
template <typename T> struct Field {
    __attribute__((noinline)) void decay(T rate)
    {
        for (int i = 0; i < 20000; i++)
            sink = std::exp(rate / (i + 1)) + std::cos(rate * i);
    }
};
}

__attribute__((noinline)) static void allocate()
{
    for (int i = 0; i < 20000; i++)
        std::free(block = std::malloc(2000 + i % 64));
}

__attribute__((noinline)) static void print(FILE *out)
{
    for (int i = 0; i < 5000; i++)
        std::fprintf(out, "%.15g\n", sink * i);
}

int main()
{
    FILE *out = std::fopen("/dev/null", "w");
    model::Field<double> field;
    while (std::clock() < CLOCKS_PER_SEC / 10)
        field.decay(sink);
    while (std::clock() < 2 * CLOCKS_PER_SEC / 10)
        allocate();
    while (std::clock() < 3 * CLOCKS_PER_SEC / 10)
        print(out);
}
