/* Judging by runs of the whole program: what a run costs, and whether its results are the same. */
#ifndef WHET_TUNE_WHOLE_H
#define WHET_TUNE_WHOLE_H

#include "project/compare.h"
#include "tune/target.h"

/* The run's time, or the number that the recipe measures, turned so that less is better. NAN if the
 * program did not print a positive one. */
double whole_cost(const Tuner *tuner, const Outcome *outcome);

typedef struct {
    const char *difference; /* NULL if the results are the same */
    const char *rounding;   /* a difference that goes when both are built without contraction */
    bool is_numeric;        /* only numbers in text differ, so that `moved` is its whole size */
    Deviation moved;
} OutputMatch;

/* Compares a run of a version with the original's. Where digits differ, that may be the compiler's
 * choice of fused operations, so both are built without those and compared again. If the user's
 * flags let it reorder as well, that build says too little of theirs: the difference must then also
 * lie within whole_loose_tolerance. */
OutputMatch whole_compare(Tuner *tuner, const Version *version, const RecipeBuild *build_options,
                          const Outcome *outcome);

/* The user's tolerance or, if they gave none, that of --reassociate. */
Tolerance whole_loose_tolerance(const Tuner *tuner);

/* "numbers in the output move by up to 2e-09 of their size (4e-07 at most)" */
const char *whole_describe_rounding(Arena *arena, const OutputMatch *match);

/* How a run ended that did not exit. */
Measurement whole_failure(const Tuner *tuner, const Outcome *outcome);

/* whole_compare, as the failure of a trial. All zeroes if the results are the same. */
Measurement whole_verify(Tuner *tuner, const Version *version, const RecipeBuild *build_options,
                         const Outcome *outcome);

/* Gives the candidate an arena, which whole_drop or the job's end frees. */
void whole_hold(const Tuner *tuner, Candidate *candidate, Arena *arena);

/* Measures the original as its variants will be, once. Returns a problem. */
const char *whole_open(Tuner *tuner, TuneTarget *target);

/* Keeps the rewrite's program in the candidate, and modifies the rewrite. */
void whole_prepare(Tuner *tuner, TuneTarget *target, const Rewrite *rewrite, Candidate *candidate);

/* Builds a prepared candidate unless that has been done, and runs it. `limit` is
 * replay_measure's. */
Measurement whole_measure(Tuner *tuner, TuneTarget *target, Candidate *candidate, double limit);

/* Releases what whole_prepare and whole_measure made. */
void whole_drop(Candidate *candidate);

#endif
