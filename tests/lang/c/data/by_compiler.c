/* clang reads this file, but gcc builds it. */
#include <omp.h>

#ifdef __clang__
#define STRIDE 1
#else
#define STRIDE 2
#endif
#define AT(i) cells[(i) * STRIDE]
#define SAME(i) cells[i]

void f(int *cells)
{
    cells[0] = AT(1);
    SAME(2) = omp_get_max_threads();
}
