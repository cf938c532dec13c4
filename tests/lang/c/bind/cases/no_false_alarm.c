// run: apply --passes 'inline,unroll(factor=2)'
// expect: fired inline 1
// expect: fired unroll 2
#include "../data/kernels.h"

#define AT(array, row, column) array[(row) * 4 + (column)]

static double t = 3;

static void scale(double x, double *out) { *out = t * x; }

double array_as_argument(int n)
{
    for (int i = 0; i < n; i++)
        ys[i] += AT(xs, 1, i);
    return 0;
}

double renamed_beside_enumerator(int n)
{
    double t = n;
    for (int i = 0; i < n; i++)
        scale(xs[i], ys + i);
    {
        enum { t = 2 };
        ys[0] += t;
    }
    return t;
}

int main(void)
{
    RUN(array_as_argument);
    RUN(renamed_beside_enumerator);
    return 0;
}
