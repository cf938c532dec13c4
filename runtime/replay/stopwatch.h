/* The time that a piece of code takes: the lesser of wall and processor time. The first counts
 * threads once, and the second leaves out time lost to other programs. */
#ifndef WHET_RUNTIME_STOPWATCH_H
#define WHET_RUNTIME_STOPWATCH_H

#include <stdbool.h>
#include <time.h>

typedef struct {
    bool reads_processor; /* which takes system calls, where the wall clock takes none */
    double process, thread, wall;
} Stopwatch;

static inline double now(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec + (1e-9 * (double)time.tv_nsec);
}

static inline Stopwatch stopwatch_start(bool reads_processor)
{
    Stopwatch watch = {.reads_processor = reads_processor};
    if (reads_processor) {
        watch.process = now(CLOCK_PROCESS_CPUTIME_ID);
        watch.thread = now(CLOCK_THREAD_CPUTIME_ID);
    }
    watch.wall = now(CLOCK_MONOTONIC);
    return watch;
}

/* Under a timer or a limit on processor time, Linux moves the process's clock only at each tick.
 * The thread's clock is always exact. */
static inline double stopwatch_read(const Stopwatch *watch)
{
    double wall = now(CLOCK_MONOTONIC) - watch->wall;
    if (!watch->reads_processor)
        return wall;
    double thread = now(CLOCK_THREAD_CPUTIME_ID) - watch->thread;
    double process = now(CLOCK_PROCESS_CPUTIME_ID) - watch->process;
    double processor = process > thread ? process : thread;
    return processor < wall ? processor : wall;
}

#endif
