/* A tuning target is one thing that is tuned: a nest, or the program's build as a whole. */
#ifndef WHET_TUNE_TARGET_H
#define WHET_TUNE_TARGET_H

#include "tune/measurement.h"
#include "tune/replay/state.h"
#include "tune/statistics.h"
#include "tune/switch/state.h"
#include "tune/tuner.h"

enum { WHOLE_PROGRAM = -1 };

/* One text of a target, and what is known of it. */
typedef struct {
    Settings settings;
    int point;          /* in the search */
    int trial;          /* among the result's trials */
    const char *digest; /* of its text; NULL until the recipe has been run for it */
    RecipeBuild build_options;
    StringList steps;                 /* as RecipeNest's, once the recipe has been run for it */
    size_t growth;                    /* how many bytes longer its files are than the originals */
    int added_lines;                  /* to the user's files */
    const char *sources[FORM_EXACT];  /* of its replay, in full and shortened */
    const char *programs[FORM_COUNT]; /* those that have been built */
    Arena *arena;                     /* holds the next three; NULL once they are dropped */
    const Stmt *variant;              /* with a switch: the nest alone */
    Version version;                  /* by whole runs: the whole program, with timers */
    const Build *build;
    double cost;         /* its time over the original's; INFINITY if it failed */
    bool is_unproven;    /* as RecipeNest's */
    bool changes_beside; /* it changes code outside its nest */
    bool is_compiled;    /* into a MEX function */
    bool is_verified;    /* without replay: its output has been compared */
    bool falls_back;     /* with a switch: its guard failed in most calls */
    bool runs_alone;     /* it is measured by whole runs of its own */
    const Pairs *final;  /* with a switch: its times in the selection; may be NULL */
} Candidate;

typedef VECTOR(Candidate *) CandidateList;

/* For a target that is tuned by runs of the whole program. */
typedef struct {
    int64_t stop_after;  /* the calls after which a trial ends; 0: none */
    double run_seconds;  /* how long the original's trial takes */
    double run_cost;     /* what the original's trial measures; 0 until it has run */
    const char *problem; /* why the original cannot be measured; else NULL */
} WholeRuns;

typedef struct {
    int64_t study; /* in the store */
    Search *search;
    double spent; /* seconds of the budget */
    int trials_since_gain;
    bool is_open; /* it is ready for trials */
    bool is_exhausted;
    bool has_differed;        /* a variant gave other results, and the user has been told */
    const char *recipe_fault; /* an error in the recipe that a trial met */
    bool has_remarks;         /* the result has the refusals that its first variant met */
} SearchProgress;

/* The comparison of a winner's bits inside the program. */
typedef struct {
    Written written;
    int64_t calls, elements; /* that were found the same */
    bool is_done;
} Bits;

typedef struct {
    int nest;  /* its place among a run's nests, or WHOLE_PROGRAM */
    Site site; /* of the original nest */
    NestResult *result;
    bool takes_shared_parameters; /* as the only nest, it has those outside nests too */

    StringList company; /* the nests that have their first plans in its trials */

    const char *not_timed; /* why it has no probes; else NULL */
    double seconds;        /* that the program spends in it */
    int64_t calls;

    ReplayState replay;
    SwitchState switched;
    WholeRuns whole;
    SearchProgress progress;
    Bits bits;

    Candidate original;
    CandidateList candidates; /* with different texts */
    Candidate *best;          /* NULL unless one is faster than the original */
    bool is_hottest;          /* it gets a trial whatever the budget */
    bool is_pooled;           /* its best gains significantly only together with others */
    bool is_mistimed;         /* a timer around it gives far more than the profile */
    bool is_decided;          /* its best will not change */
} TuneTarget;

typedef VECTOR(TuneTarget *) TuneTargets;

static inline double target_best_cost(const TuneTarget *target)
{
    return target->best ? target->best->cost : 1;
}

#endif
