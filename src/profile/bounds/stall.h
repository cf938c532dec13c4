/* What the processor was held up by when it was sampled. */
#ifndef WHET_PROFILE_BOUNDS_STALL_H
#define WHET_PROFILE_BOUNDS_STALL_H

#include <stdbool.h>

typedef enum {
    CAUSE_UNKNOWN,
    CAUSE_ARITHMETIC, /* nothing but the number of instructions */
    CAUSE_MEMORY,
    CAUSE_DEPENDENCE,
    CAUSE_DIVISION, /* also square roots */
    CAUSE_BRANCHES,
    CAUSE_CALLS,
    CAUSE_COPYING, /* from here on: not in the user's own instructions */
    CAUSE_LIBM,
    CAUSE_ALLOCATION,
    CAUSE_PAGE_FAULTS,
    CAUSE_IO,
    CAUSE_WAITING, /* for other threads or ranks */
    CAUSE_LIBRARY,
    CAUSE_COUNT,
} Cause;

/* Where data of some size fits. The order is relied on. */
typedef enum { LEVEL_UNKNOWN, LEVEL_L1, LEVEL_L2, LEVEL_L3, LEVEL_MAIN } MemoryLevel;

typedef enum {
    PATTERN_STREAM,
    PATTERN_SCATTERED, /* a long stride, or computed subscripts */
    PATTERN_CHASED,    /* each address comes from the load before */
} AccessPattern;

typedef struct {
    Cause cause;
    bool is_vector; /* the code around it computes in vectors */
    /* With CAUSE_MEMORY: the data that the loop ranges over; 0 bytes if the samples do not show. */
    double bytes;
    MemoryLevel level;
    AccessPattern pattern;
} Stall;

#endif
