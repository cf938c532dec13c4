/* Groups of events opened with perf_event_open: one for each profiled thread on each processor,
 * inherited by the threads and processes that it starts. */
#ifndef WHET_PROFILE_EVENTS_COUNTERS_H
#define WHET_PROFILE_EVENTS_COUNTERS_H

#include "profile/events/catalog.h"

#include <stdint.h>
#include <sys/types.h>

typedef struct {
    Events events;   /* the clock first */
    uint64_t period; /* of the clock */
    int rate;        /* samples a second */
    int pages;       /* of each processor's buffer; a power of two */
    bool sees_kernel;
    /* Before Linux 6.12 a sample cannot read an inherited group. Each event then takes samples. */
    bool samples_each;
} Group;

typedef struct Counters Counters;

/* Tries a group on whet itself. Returns 0 if it opens and counts, else an errno value. */
int counters_try(const Group *group);

/* The same for one event, asking for as little as can be. */
int counters_offer(const Event *event);

/* The cause of such an errno value and its cure, to follow "cannot count EVENT: ". */
const char *counters_explain(Arena *arena, int error);

/* They are closed when the arena is freed. */
Counters *counters_new(Arena *arena, const Group *group);

/* Returns 0 or an errno value. Counting starts now, or at the thread's next exec. */
int counters_watch(Counters *counters, pid_t thread, bool waits_for_exec);

/* Whether some cores, as on a hybrid processor, cannot count one of the events. */
bool counters_are_partial(const Counters *counters);

/* Appends what the kernel has written to an array of RingRecord, in no particular order. */
void counters_drain(Counters *counters, GArray *records);

/* Stops counting and adds each event's total. Returns the nanoseconds that were counted. */
uint64_t counters_stop(Counters *counters, uint64_t *totals);

int counters_processors(void);

#endif
