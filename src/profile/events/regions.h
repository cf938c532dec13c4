/* A recording cut into regions, each of one kind, and correlations between its series. */
#ifndef WHET_PROFILE_EVENTS_REGIONS_H
#define WHET_PROFILE_EVENTS_REGIONS_H

#include "profile/events/kinds.h"

enum { REGION_SYMBOLS = 3 };

typedef struct {
    const char *name; /* NULL past the last */
    double share;     /* of the region's sampled time */
} SymbolShare;

typedef struct {
    const char *kind;
    int first, end; /* bins */
    double start_ms, end_ms;
    SymbolShare top[REGION_SYMBOLS];
} Region;

typedef struct {
    int series[2];
    double coefficient; /* Pearson's, over the bins; NAN if a series is constant */
} Correlation;

typedef struct {
    const Recording *recording;
    VECTOR(Region) regions; /* in time order and without gaps */
    VECTOR(Correlation) correlations;
} EventProfile;

/* Each fills in its part of a profile that has its recording, and returns a problem. `kinds` may be
 * NULL. */
const char *regions_find(Arena *arena, EventProfile *profile, Kinds *kinds, double shortest_ms);
const char *regions_correlate(Arena *arena, EventProfile *profile, const char *first,
                              const char *second);

#endif
