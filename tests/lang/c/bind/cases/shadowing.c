// run: apply --passes 'forward,propagate,normalize,interchange,fuse,unroll(factor=2)'
// expect: fired forward 4
// expect: fired interchange 1
// expect: fired fuse 2
// expect: fired unroll 8
// expect: refused output-name
// expect: remark the macro '__COUNTER__' may expand differently
#include "../data/kernels.h"
#define TWICE_T (2 * t)
static int j = 3;

double limit_hidden(int n)
{
    for (int i = 0; i < n; i++) {
        int n = 2 + i;
        ys[i] = n;
    }
    return 0;
}

double counter_hidden(int n)
{
    for (int i = 0; i < n; i++) {
        int k = i + 1;
        {
            int i = 2 * k;
            ys[k] = xs[k] + i;
        }
    }
    return 0;
}

double hidden_in_macro(int n)
{
    int t = n / 2;
    for (int i = 0; i < n; i++) {
        int k = i + t;
        {
            double t = xs[i];
            ys[k] = TWICE_T;
        }
    }
    return 0;
}

double hidden_by_enumerator(int n)
{
    int t = n / 2;
    for (int i = 0; i < n; i++) {
        int k = i + t;
        {
            enum { t = 1 };
            ys[k] = t;
        }
    }
    return 0;
}

double hidden_by_typedef(int n)
{
    int t = n / 2;
    for (int i = 0; i < n; i++) {
        int k = i + t;
        {
            typedef float t;
            ys[k] = (t)xs[i];
        }
    }
    return 0;
}

double outer_bound(int n)
{
    for (int i = 0; i < j; i++)
        for (int j = 0; j < n; j++)
            table[j][i] += i;
    return 0;
}

double fused_counters(int n)
{
    for (int j = 0; j < n; j++)
        xs[j] += 1;
    for (int i = 0; i < n; i++)
        ys[i] += j;
    return 0;
}

double fused_locals(int n)
{
    for (int i = 0; i < n; i++) {
        float t = xs[i];
        xs[i] = t * t;
    }
    for (int i = 0; i < n; i++) {
        double t = ys[i];
        ys[i] = t / 3;
    }
    return 0;
}

double size_of_hidden(int n)
{
    char t = 1;
    for (int i = 0; i < n; i++) {
        double t = xs[i];
        xs[i] = t * t;
    }
    for (int i = 0; i < n; i++)
        ys[i] += sizeof t;
    return t;
}

double unrolled_counter(int n)
{
    for (int i = 0; i < n; i++)
        ys[i] += __COUNTER__ + i;
    return __COUNTER__;
}

int main(void)
{
    RUN(limit_hidden);
    RUN(counter_hidden);
    RUN(hidden_in_macro);
    RUN(hidden_by_enumerator);
    RUN(hidden_by_typedef);
    RUN(outer_bound);
    RUN(fused_counters);
    RUN(fused_locals);
    RUN(size_of_hidden);
    RUN(unrolled_counter);
    return 0;
}
