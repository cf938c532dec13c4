/* Events by name: the kernel's generic ones, portable aliases, and all that libpfm4 knows. */
#ifndef WHET_PROFILE_EVENTS_CATALOG_H
#define WHET_PROFILE_EVENTS_CATALOG_H

#include "base/arena.h"

#include <linux/perf_event.h>

typedef struct {
    const char *name, *description;
    struct perf_event_attr attr; /* only what selects the event */
} Event;

typedef VECTOR(Event) Events;

/* Returns a problem, or NULL. An event that is found may still be one that cannot be opened. */
const char *catalog_find(Arena *arena, const char *name, Event *event);

/* The generic events, and the aliases that have a meaning on this processor. */
Events catalog_portable(Arena *arena);

/* Whether it counts nanoseconds. */
bool event_is_time(const Event *event);

#endif
