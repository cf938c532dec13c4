/* The tuner: searches a recipe's parameters on the program's own data, then confirms the winners in
 * the whole program. It knows the recipe and nothing of the planner. */
#ifndef WHET_TUNE_TUNE_H
#define WHET_TUNE_TUNE_H

#include "profile/hot/inclusive.h"
#include "project/project.h"
#include "recipe/recipe.h"
#include "tune/search/search.h"

enum { TUNE_MAX_WORKLOADS = 8 };

typedef struct {
    double budget;  /* seconds, for all but the builds and runs that cannot be left out */
    double started; /* when the budget began to count, on GLib's monotonic clock; 0: not yet */
    int trials;     /* the most that a nest gets; 0: no limit */
    Strategy strategy;
    unsigned seed;
    Settings pinned;                   /* by --set; these are not searched */
    const char *output;                /* the folder for reproducers */
    const char *store;                 /* the file that trials go into; may be NULL */
    const StringList *slurm;           /* options for sbatch; NULL runs trials here */
    VECTOR(Project *) other_workloads; /* the same program, run in other ways */
    const char *captured; /* a folder from tune_capture, to use instead of a run; may be NULL */
    CallPaths profile;    /* empty if there is none */
    bool flushes_caches;  /* before each replayed call */
    bool shows_progress;
} TuneOptions;

typedef enum {
    TRIAL_MEASURED,
    TRIAL_REFUSED,
    TRIAL_NOT_COMPILED,
    TRIAL_CRASHED,
    TRIAL_TIMED_OUT,
    TRIAL_DIFFERED,
} TrialEnd;

typedef struct {
    Settings settings;
    TrialEnd end;
    double seconds, speedup; /* of the nest */
    double at;               /* seconds into the search */
    bool took_turns;         /* with other variants, behind a switch */
    const char *detail;      /* the refusal, the compiler's message or the reproducer's path */
} Trial;

/* How many times faster, with a 95% interval, from interleaved runs. */
typedef struct {
    double ratio, low, high;
    double before, after; /* seconds */
    int runs;
} Speedup;

/* Of one call of the original; all zeroes if it is not known. */
typedef struct {
    double operations, bytes, seconds;
} NestWork;

/* One core's peak arithmetic rate and memory bandwidth, per second: the limits of a roofline. */
typedef struct {
    double operations;
    struct {
        double bytes, rate; /* the size of the data, the largest first, and how fast it is read */
    } reads[2];
    int count; /* of reads; 0 if nothing was measured */
} MachinePeaks;

typedef struct {
    RecipeNest nest; /* as the best settings left it */
    Settings best;
    VECTOR(Trial) trials;
    Speedup speedup;
    bool is_kept;
    bool is_inconclusive;     /* it is not kept, but its interval allows a gain */
    bool has_untried_plans;   /* when the budget or the limit on trials ended its search */
    const char *why_not;      /* unless it is kept */
    const char *not_replayed; /* why it was tried in the program instead; else NULL */
    const char *not_compared; /* why its bits were not compared, if it is kept; else NULL */
    int64_t elements_compared;
    NestWork work;
} NestResult;

typedef struct {
    const char *error; /* why the job failed, already worded for the user; else NULL */
    VECTOR(NestResult) nests;
    Version version;    /* the rewritten files; none if nothing won */
    Settings settings;  /* that give it */
    RecipeBuild build;  /* what it needs besides: compiler, flags, libraries, environment */
    NestResult program; /* the search among parameters outside nests; no trials if there was none */
    Speedup speedup;    /* of the whole program */
    Speedup rejected;   /* the same, with winners that were not kept because of it */
    double load;        /* the share of the processors that other work took during that timing */
    double largest_difference; /* of a number in the output, relative to the original's */
    const char *stack_limit;   /* what `ulimit -s` must say for it to run; may be NULL */
    RecipeMeasure measure;     /* with a pattern, a Speedup's before and after are that number */
    StringList checks;         /* what was verified, a sentence each */
    StringList assumptions;
    MachinePeaks peaks;
    const char *not_stored; /* why not all trials are in the store; else NULL */
    bool was_interrupted;
} TuneResult;

/* The units are the files that the recipe names, as read. They do not change. */
TuneResult tune_run(Arena *arena, Project *project, const Recipe *recipe,
                    const PassContext *context, const UnitList *units, const TuneOptions *options,
                    Diag *diag);

/* Only saves the calls of the recipe's nests. Sets the folder that they are in, which is NULL if
 * none could be saved. Returns a problem. */
const char *tune_capture(Arena *arena, Project *project, const Recipe *recipe,
                         const PassContext *context, const UnitList *units, const char **folder);

#endif
