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
    double fallen;          /* the part of that weight for which its guard failed */
} Contender;

typedef VECTOR(Contender *) Contenders;

/* Why the statement cannot stand beside a variant of itself; else NULL. */
const char *switch_obstacle(const Site *site);

/* Turns the switch on, if the nest can be copied and timed where it stands. */
void switch_open(const Tuner *tuner, TuneTarget *target);

/* What a build and a run take before any variant is in them. */
double switch_least_seconds(const Tuner *tuner);

/* How many of its calls a run times. */
int64_t switch_timed_calls(const TuneTarget *target);

/* About how much text the candidate adds to a build. */
double switch_bytes(const TuneTarget *target, const Candidate *candidate);

/* if (choice == number) stmt else otherwise, which may be NULL. */
const Stmt *switch_case(Arena *arena, const Symbol *choice, int number, const Stmt *stmt,
                        const Stmt *otherwise);

/* Whether the rewrite has changed any of the user's code outside the nest. */
bool switch_changes_beside(const TuneTarget *target, const Rewrite *rewrite);

/* The nest as the rewrite left it. NULL if anything else has changed, in the text or the build. */
const Stmt *switch_variant(const TuneTarget *target, const Rewrite *rewrite);

/* The program with these contenders in it, which it numbers. None is an original, and
 * their targets are of one layer (tune/nesting.h). */
Version switch_version(Arena *arena, const Tuner *tuner, const Contenders *contenders);

/* The targets of the contenders, once each. */
TuneTargets switch_targets(Arena *arena, const Contenders *contenders);

#endif
