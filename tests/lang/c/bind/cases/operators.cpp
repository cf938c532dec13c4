// run: apply --passes 'forward,propagate,interchange,unroll(factor=2)'
// expect: fired forward 2
// expect: fired unroll 6
// expect: refused output-invalid
// expect: remark call to 'takes' is ambiguous
#include "../data/kernels.h"

enum Count { FIVE = 5 };
inline int operator-(Count c, int k) { return int(c) + k; }
double enumeration_limit(int n)
{
    const Count count = n ? FIVE : Count(3);
    for (int i = 0; i < count; i++)
        ys[i] += 1;
    return 0;
}

struct Grid {
    double cells[16];
    double &operator[](int k) { return cells[k]; }
    const Grid *operator&() const { return nullptr; }
};
Grid grid;
double address_operator(int n)
{
    for (int i = 0; i < n; i++)
        grid[i] += xs[i];
    return grid[1];
}

double narrowing(int n)
{
    for (int i = 0; i < n; i++) {
        const int k = 3;
        ys[i] += char{k} + long{i};
    }
    return 0;
}

inline double kind(short) { return 1; }
inline double kind(int) { return 2; }
double substituted_overload(int n)
{
    for (short i = 0; i < 2; i++)
        ys[i + n] += kind(i);
    return 0;
}

inline double bits(unsigned char) { return 8; }
inline double bits(bool) { return 1; }
inline double bits(int) { return 32; }
double forwarded_overload(int n)
{
    for (int i = 0; i < n; i++) {
        int k = i > 2;
        ys[i + k] += bits(k);
    }
    return 0;
}

inline double takes(const void *) { return 1; }
inline double takes(long long) { return 2; }
double propagated_pointer(int n)
{
    int zero = 0;
    for (int i = 0; i < n; i++)
        ys[i] += takes(zero);
    return 0;
}

double size_of_counter(int n)
{
    for (long i = 0; i < 3; i++)
        ys[i + n] += sizeof(i) + sizeof(decltype(i));
    return 0;
}

double captured(int n)
{
    int k = n / 2;
    const auto step = [=]() {
        for (int i = 0; i < n; i++)
            ys[i] += k;
    };
    k = 9;
    step();
    return k;
}

double deduced(int n)
{
    for (size_t i = 0; i < 3; i++) {
        auto back = i - 1;
        ys[i + n] += back > 5;
    }
    return 0;
}

int main(void)
{
    RUN(enumeration_limit);
    RUN(address_operator);
    RUN(narrowing);
    RUN(substituted_overload);
    RUN(forwarded_overload);
    RUN(propagated_pointer);
    RUN(size_of_counter);
    RUN(captured);
    RUN(deduced);
    return 0;
}
