/* What a routine's forest says of its loops: their usual trip counts, and how their branches go
 * from one iteration to the next. The longer its sequences, the more it can say. */
#ifndef WHET_PROFILE_PATHS_PATTERNS_H
#define WHET_PROFILE_PATHS_PATTERNS_H

#include "profile/paths/counts.h"

typedef struct {
    int line;
    int64_t tests, taken;
    int64_t taken_first; /* in a first iteration */
    double changes; /* of its outcome between neighbouring iterations; a bound if few are seen */
    bool are_changes_counted;
    const char *pattern; /* the outcomes that it keeps repeating, as "tff"; or NULL */
    double regularity;   /* the share of the stretches seen that follow the pattern */
} BranchPattern;

typedef struct {
    int line;
    int64_t entries, iterations;
    int64_t work;                   /* lines run in it, and in the loops inside */
    int usual_trips;                /* 0 unless most entries have the same small number */
    double usual_share;             /* of the entries; 0 if only the mean is known */
    VECTOR(BranchPattern) branches; /* outside its inner loops, in the order of the text */
} LoopPattern;

typedef VECTOR(LoopPattern) LoopPatterns;

/* The loops that ran, outer and earlier ones first. */
LoopPatterns patterns_find(Arena *arena, const PathRoutine *routine, const PathCounts *counts);

/* For how many iterations running a branch gives one outcome, on average. */
double patterns_mean_run(const LoopPattern *loop, const BranchPattern *branch);

/* Whether that is long enough for a loop of its own. */
bool patterns_has_runs(const LoopPattern *loop, const BranchPattern *branch);

#endif
