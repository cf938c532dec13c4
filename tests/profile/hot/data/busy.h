#include <time.h>

#define COUNT 100000

static double cells[COUNT];

/* Asks the kernel seldom: on a busy machine each call lets it switch tasks between two ticks. */
static double used(void)
{
    static _Thread_local struct timespec now;
    static _Thread_local unsigned calls;
    if (calls++ % 16 == 0)
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec + now.tv_nsec * 1e-9;
}

static double soon(void) { return used() + 0.2; }

static inline void in_header(void)
{
    for (double end = soon(); used() < end;)
        for (int i = 1; i < COUNT; i++)
            cells[i] = 1 / (cells[i - 1] + 3);
}
