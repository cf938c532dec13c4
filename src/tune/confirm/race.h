/* Interleaved runs of two builds, until it is clear which is faster. */
#ifndef WHET_TUNE_CONFIRM_RACE_H
#define WHET_TUNE_CONFIRM_RACE_H

#include "tune/statistics.h"
#include "tune/target.h"

typedef struct {
    const Build *builds[2];              /* before and after a change */
    const RecipeBuild *build_options[2]; /* each may be NULL */
    TuneTargets timed; /* if the builds have timers, the nests decide and not the whole */
    bool is_brief;     /* no verdict depends on it */
    double expected;   /* the speedup that other timings promise; 0 if there are none */

    Pairs *nests; /* for each of timed */
    Pairs whole;
    double load; /* the share of the machine's processors that other work took meanwhile */
    const char *problem;
} Race;

/* Leaves two pairs or more, or a problem. */
void race_run(Tuner *tuner, Race *race);

#endif
