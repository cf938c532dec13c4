// run: apply --passes 'vectorize'
// expect: fired vectorize 4
// flags: -fopenmp-simd
#include "../data/kernels.h"

double unsigned_limit(int n)
{
    const unsigned count = n;
    for (int i = 0; i < count; i++)
        ys[i] *= 2;
    return 0;
}

double size_limit(int n)
{
    const size_t count = n;
    for (int i = 0; i < count; i++)
        ys[i] *= 2;
    return 0;
}

double reversed_test(int n)
{
    const size_t count = n;
    for (int i = 0; count > i; i++)
        ys[i] *= 2;
    return 0;
}

double unequal_test(int n)
{
    const size_t count = n;
    for (int i = 0; i != count; i++)
        ys[i] *= 2;
    return 0;
}

double real_limit(int n)
{
    const double count = n;
    for (int i = 0; i < count; i++)
        ys[i] *= 2;
    return 0;
}

int main(void)
{
    RUN(unsigned_limit);
    RUN(size_limit);
    RUN(reversed_test);
    RUN(unequal_test);
    RUN(real_limit);
    return 0;
}
