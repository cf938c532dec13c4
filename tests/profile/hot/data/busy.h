#include <time.h>

#define COUNT 100000

static double cells[COUNT];

static double used(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec + now.tv_nsec * 1e-9;
}

static double soon(void)
{
    return used() + 0.12;
}

static inline void in_header(void)
{
    for (double end = soon(); used() < end;)
        for (int i = 1; i < COUNT; i++)
            cells[i] = 1 / (cells[i - 1] + 3);
}
