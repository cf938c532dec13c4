/* One build with many variants of many nests, each nest's behind a switch. */
#ifndef WHET_TUNE_SWITCH_SWITCH_H
#define WHET_TUNE_SWITCH_SWITCH_H

#include "tune/statistics.h"
#include "tune/target.h"

/* A candidate that has a `variant`, or a target's original, in such a build. */
typedef struct {
    TuneTarget *target;
    Candidate *candidate;
    Measurement measurement; /* all zeroes until it is known */
    Pairs pairs;             /* one for each round in which the original was timed too */

    int number;             /* which selects it; 0 for the original */
    double seconds, weight; /* in this round: its time, and the baseline's on the same calls */
} Contender;

typedef VECTOR(Contender *) Contenders;

/* Turns the switch on, if the nest can be copied and timed where it stands. */
void switch_open(const Tuner *tuner, const TuneTargets *targets, TuneTarget *target);

/* The nest as the rewrite left it. NULL if anything else has changed, in the text or the build. */
const Stmt *switch_variant(const TuneTarget *target, const Rewrite *rewrite);

/* The program with these contenders in it, which it numbers. None is an original. */
Version switch_version(Arena *arena, const Tuner *tuner, const Contenders *contenders);

/* The targets of the contenders, once each. */
TuneTargets switch_targets(Arena *arena, const Contenders *contenders);

#endif
