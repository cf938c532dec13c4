/* Preloaded into one run of the original, to make its clocks run fast and its calendar show another
 * day. Whatever it then prints differently depends on the clock, even a timer so coarse that it
 * would print the same in any number of honest runs. Only programs whose path starts with a
 * line of WHET_CLOCK_PLACES are affected: launchers such as mpirun keep their time-outs. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <limits.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

static const int64_t SECOND = 1000000000;
static const int64_t SPEED = 23;

/* Changes every field of a date: 403 days, 5 hours, 7 minutes and 11 seconds. */
static const int64_t SECONDS_BACK = 34837631;

// NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables)
static int64_t began; /* nanoseconds on the monotonic clock; 0 leaves all clocks true */
// NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables)

static int64_t true_time(clockid_t id)
{
    struct timespec now;
    return syscall(SYS_clock_gettime, id, &now) == 0 ? (now.tv_sec * SECOND) + now.tv_nsec : -1;
}

__attribute__((constructor)) static void begin(void)
{
    const char *place = getenv("WHET_CLOCK_PLACES");
    char program[PATH_MAX] = "";
    if (!place || readlink("/proc/self/exe", program, sizeof program - 1) <= 0)
        return;
    for (size_t length; *place; place += length + (place[length] == '\n')) {
        length = strcspn(place, "\n");
        if (strncmp(program, place, length) == 0)
            began = true_time(CLOCK_MONOTONIC);
    }
}

/* All clocks gain alike, so that a timer changes even if it spans little processor time. */
static int64_t gain(void)
{
    return began ? (true_time(CLOCK_MONOTONIC) - began) * (SPEED - 1) : 0;
}

static int64_t false_time(clockid_t id)
{
    int64_t now = true_time(id);
    if (now < 0 || !began)
        return now;
    if (id == CLOCK_REALTIME || id == CLOCK_REALTIME_COARSE)
        now -= SECONDS_BACK * SECOND;
    return now + gain();
}

static struct timeval to_timeval(int64_t nanoseconds)
{
    return (struct timeval){nanoseconds / SECOND, nanoseconds % SECOND / 1000};
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
int clock_gettime(clockid_t id, struct timespec *result)
{
    int64_t now = false_time(id);
    *result = (struct timespec){now / SECOND, now % SECOND};
    return now < 0 ? -1 : 0;
}

int timespec_get(struct timespec *result, int base)
{
    return clock_gettime(CLOCK_REALTIME, result) == 0 ? base : 0;
}

int gettimeofday(struct timeval *restrict result, void *restrict zone)
{
    if (zone)
        memset(zone, 0, sizeof(struct timezone));
    *result = to_timeval(false_time(CLOCK_REALTIME));
    return 0;
}

time_t time(time_t *result)
{
    time_t now = false_time(CLOCK_REALTIME) / SECOND;
    if (result)
        *result = now;
    return now;
}

clock_t clock(void)
{
    return false_time(CLOCK_PROCESS_CPUTIME_ID) / (SECOND / CLOCKS_PER_SEC);
}

clock_t times(struct tms *result)
{
    clock_t now = syscall(SYS_times, result), ticks = gain() / (SECOND / sysconf(_SC_CLK_TCK));
    result->tms_utime += ticks;
    result->tms_stime += ticks;
    return now + ticks;
}

int getrusage(__rusage_who_t who, struct rusage *usage)
{
    if (syscall(SYS_getrusage, who, usage) != 0)
        return -1;
    struct timeval more = to_timeval(gain());
    timeradd(&usage->ru_utime, &more, &usage->ru_utime);
    timeradd(&usage->ru_stime, &more, &usage->ru_stime);
    return 0;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
