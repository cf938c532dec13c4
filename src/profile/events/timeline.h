/* Turns the kernel's records into a recording's series. */
#ifndef WHET_PROFILE_EVENTS_TIMELINE_H
#define WHET_PROFILE_EVENTS_TIMELINE_H

#include "profile/events/ring.h"

typedef struct Timeline Timeline;

/* The recording has its events and its period already. `start` is the time of its first moment. */
Timeline *timeline_new(Arena *arena, Recording *recording, int processors, uint64_t start);

/* Takes the records up to a time out of an array of RingRecord, in the order of their times. */
void timeline_consume(Timeline *timeline, GArray *records, uint64_t until);

/* Ends the recording now, or at the last record if no thread is left. */
void timeline_finish(Timeline *timeline, uint64_t now);

#endif
