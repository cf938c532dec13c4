// run: apply --passes 'pack'
// expect: fired pack 5
#include "../data/kernels.h"
#include <cstdlib>
#include <cstdint>
#include <cstddef>
double product[16][16];

struct Pool {
static void free(void *) { ys[0] += 1; }
static double method_free(int n)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                product[i][j] += table[i][k] * table[k][j];
    return product[1][1] + product[4][2];
}
};

namespace q2 {
inline void *malloc(size_t) { ys[1] += 1; return nullptr; }
double own_malloc(int n)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                product[i][j] += table[i][k] * table[k][j];
    return product[1][1] + product[4][2];
}
}

struct Heap {
static void free() {}
static double other_arguments(int n)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                product[i][j] += table[i][k] * table[k][j];
    return product[1][1] + product[4][2];
}
};

namespace q4 {
typedef float uintptr_t;
double narrow_address(int n)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                product[i][j] += table[i][k] * table[k][j];
    return product[1][1] + product[4][2];
}
}

namespace q5 {
typedef unsigned char size_t;
double narrow_size(int n)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                product[i][j] += table[i][k] * table[k][j];
    return product[1][1] + product[4][2];
}
}

int main(void)
{
    RUN(Pool::method_free);
    RUN(q2::own_malloc);
    RUN(Heap::other_arguments);
    RUN(q4::narrow_address);
    RUN(q5::narrow_size);
    return 0;
}
