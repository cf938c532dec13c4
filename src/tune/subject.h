/* A subject is one thing that is tuned: a nest, or the program's build as a whole. */
#ifndef WHET_TUNE_SUBJECT_H
#define WHET_TUNE_SUBJECT_H

#include "tune/replay/shorten.h"
#include "tune/tuner.h"

#include <math.h>

enum {
    SAMPLES_A_WORKLOAD = 4,
    SUBJECT_MAX_SAMPLES = SAMPLES_A_WORKLOAD * TUNE_MAX_WORKLOADS,
    WHOLE_PROGRAM = -1
};

/* A saved call. */
typedef struct {
    const char *input, *output;
    double seconds; /* of that call, in the program */
    double weight;  /* the part of the nest's time that it stands for; workloads count alike */
    int workload;
} Sample;

/* The ways in which a nest is replayed; they combine. */
enum { FORM_SHORT = 1, FORM_EXACT = 2, FORM_COUNT = 4 };

/* One text of a subject, and what is known of it. */
typedef struct {
    Settings settings;
    int point;          /* in the search */
    int trial;          /* among the result's trials */
    const char *digest; /* of its text; NULL until the recipe has been run for it */
    RecipeBuild wishes;
    size_t growth;                    /* how many bytes longer its files are than the originals */
    const char *sources[FORM_EXACT];  /* of its replay, in full and shortened */
    const char *programs[FORM_COUNT]; /* those that have been built */
    Arena *arena;                     /* holds the next two; NULL once they are dropped */
    Version version;                  /* without replay: the whole program, with timers */
    const Build *build;
    double cost;      /* its time over the original's; INFINITY if it failed */
    bool is_unproven; /* as RecipeNest's */
    bool is_verified; /* without replay: its output has been compared */
} Candidate;

typedef VECTOR(Candidate *) CandidateList;

/* What the original gives in one form. */
typedef struct {
    bool is_ready;
    const char *problem;
    const char *results[SUBJECT_MAX_SAMPLES];
    double seconds[SUBJECT_MAX_SAMPLES];
} Baseline;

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

    const char *not_timed; /* why it has no hooks; else NULL */
    Interface interface;
    double seconds; /* that the program spends in it */
    int64_t calls;

    Sample samples[SUBJECT_MAX_SAMPLES];
    int sample_count; /* 0 if it is tuned by whole runs */
    const Slot *slots;
    Shortening shortening;
    Baseline baselines[FORM_COUNT];
    const char *prefix;      /* a header that is compiled ahead; "" if there can be none */
    bool amplifies_rounding; /* a large difference has turned out to be rounding alone */

    int64_t stop_after; /* whole runs: the calls after which a trial ends; 0: none */
    double run_seconds; /* whole runs: how long the original's trial takes */
    double run_cost;    /* whole runs: what the original's trial measures */

    Bits bits;

    int64_t study; /* in the store */
    Search *search;
    Candidate original;
    CandidateList candidates; /* with different texts */
    Candidate *best;          /* NULL unless one is faster than the original */
    double spent;
    int trials_since_gain;
    bool is_exhausted;
    bool is_mistimed;         /* a timer around it gives far more than the profile */
    bool is_decided;          /* its best is final */
    bool has_differed;        /* and the user has been told */
    const char *recipe_fault; /* an error in the recipe that a trial met */
} Subject;

typedef VECTOR(Subject *) SubjectList;

static inline double subject_best_cost(const Subject *subject)
{
    return subject->best ? subject->best->cost : 1;
}

/* The end of one measurement. */
typedef struct {
    TrialEnd end;
    double cost;
    bool was_cut;     /* stopped as a clear loser, so the cost is a lower bound */
    bool is_rounding; /* it differed only as the user's own flags allow */
    int64_t compared, differing;
    double error; /* the largest, relative to the largest magnitude in its array */
    const char *detail;
} Measurement;

static inline Measurement measurement_failure(TrialEnd end, const char *detail)
{
    return (Measurement){.end = end, .cost = INFINITY, .detail = detail};
}

#endif
