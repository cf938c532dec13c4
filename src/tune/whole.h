/* Judging by runs of the whole program: what a run costs, and whether its results are the same. */
#ifndef WHET_TUNE_WHOLE_H
#define WHET_TUNE_WHOLE_H

#include "tune/subject.h"

/* The run's time, or the number that the recipe measures, turned so that less is better. NAN if the
 * program did not print a positive one. */
double whole_cost(const Tuner *tuner, const Outcome *outcome);

typedef struct {
    const char *difference; /* NULL if the results are the same */
    const char *forgiven;   /* a difference that goes when both are built without contraction */
} Likeness;

/* Compares a run of a version with the original's. Where digits differ, that may be the compiler's
 * choice of fused operations, so both are built without those and compared again. */
Likeness whole_compare(Tuner *tuner, const Version *version, const RecipeBuild *wishes,
                       const Outcome *outcome);

/* Measures the original as its variants will be. Returns a problem. */
const char *whole_open(Tuner *tuner, Subject *subject);

/* Keeps the rewrite's program in the candidate, and spoils the rewrite. */
void whole_prepare(Tuner *tuner, Subject *subject, const Rewrite *rewrite, Candidate *candidate);

/* Builds a prepared candidate unless that has been done, and runs it. `limit` is
 * replay_measure's. */
Measurement whole_measure(Tuner *tuner, Subject *subject, Candidate *candidate, double limit);

/* Releases what whole_prepare and whole_measure made. */
void whole_drop(Candidate *candidate);

#endif
