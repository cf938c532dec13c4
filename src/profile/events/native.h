/* The processor's own events, as libpfm4 names them. whet can be built without that library. */
#ifndef WHET_PROFILE_EVENTS_NATIVE_H
#define WHET_PROFILE_EVENTS_NATIVE_H

#include "profile/events/catalog.h"

/* Why this build knows no such events, or NULL. */
const char *native_why_missing(void);

/* Sets `attr` if this processor has an event of that name. Otherwise *problem says what is wrong
 * with it, or is NULL if the name is unknown. */
bool native_encode(Arena *arena, const char *name, struct perf_event_attr *attr,
                   const char **problem);

/* Their names and descriptions. */
Events native_list(Arena *arena);

#endif
