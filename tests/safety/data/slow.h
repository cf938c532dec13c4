/* slow(x) is x, after a while. faster.lua replaces it by FAST(x), which each program defines. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static volatile int delay = 300;

__attribute__((noinline)) static double slow(double x)
{
    for (int i = 0; i < delay; i++)
        continue;
    return x;
}
