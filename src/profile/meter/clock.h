/* The time of each statement and loop of a MATLAB file, from one run. */
#ifndef WHET_PROFILE_METER_CLOCK_H
#define WHET_PROFILE_METER_CLOCK_H

#include "profile/meter/meter.h"

typedef struct {
    const Stmt *stmt;
    double seconds; /* with all that it holds or calls */
    double each;    /* one run of it, or of a statement in a loop, on average; 0 if not known */
} Clocked;

typedef struct {
    const char *problem; /* why there are no times; else NULL */
    double seconds;
    VECTOR(Clocked) statements; /* the longest first */
} Clocking;

Clocking clock_unit(Arena *arena, MeterEngine engine, const Unit *unit, double timeout);

/* NULL if there is no time for it. */
const Clocked *clock_find(const Clocking *clocking, const Stmt *stmt);

#endif
