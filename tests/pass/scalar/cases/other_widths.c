// run: apply --passes truncate,divide
// expect: fired truncate 2
// expect: fired divide 1
// other-build: -DOTHER
#include <stdint.h>
#include <stdio.h>

#ifdef OTHER
typedef double Wider;
typedef float Narrower;
typedef long Index;
#else
typedef float Wider;
typedef double Narrower;
typedef int Index;
#endif

static void round_trips(double x)
{
    Wider t = x;
    Wider fraction = t - (int)t;
    Narrower whole = (int)x;
    printf("%a %a\n", fraction, whole);
}

static long remainders(int n, Index large, int32_t small, int by)
{
    long sum = 0;
    for (int i = 0; i < n; i++)
        sum += (large + i) % by;
    for (int i = 0; i < n; i++)
        sum += (small + i) % by;
    return sum;
}

int main(void)
{
    round_trips(3 - 1e-12);
    printf("%ld\n", remainders(5, (Index)1 << (8 * sizeof(Index) - 3), 1 << 30, 7));
}
