/* Change-point detection on a recording's series. */
#ifndef WHET_PROFILE_EVENTS_SEGMENT_H
#define WHET_PROFILE_EVENTS_SEGMENT_H

#include "profile/events/recording.h"

typedef VECTOR(int) Cuts;

/* The bin at which each segment ends, in order; the last is the number of bins. A segment in which
 * less than `shortest_ms` was observed joins the neighbour that it resembles more. */
Cuts segment_recording(Arena *arena, const Recording *recording, double shortest_ms);

#endif
