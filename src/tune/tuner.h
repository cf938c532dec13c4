/* What the parts of one tuning job share, and turning settings into a version of the program. */
#ifndef WHET_TUNE_TUNER_H
#define WHET_TUNE_TUNER_H

#include "base/ledger.h"
#include "tune/slurm.h"
#include "tune/store.h"

typedef struct {
    Project *project;
    const Outcome *original;       /* one of its runs, if the recipe measures a printed number */
    const Outcome *exact_original; /* its run without contraction, once that has been needed */
} Workload;

typedef struct {
    Arena *arena;
    Workload workloads[TUNE_MAX_WORKLOADS];
    int workload_count;
    int workload;     /* the one that whole runs use for now */
    Project *project; /* its project */
    const Recipe *recipe;
    const PassContext *context;
    const UnitList *units;
    const TuneOptions *options;
    Diag *diag;
    const char *folder;                                       /* for the tuner's own files */
    const char *capture_object, *driver_object, *bits_object; /* runtime/replay, compiled */
    Settings fixed;                                           /* in force in every trial */
    RecipeMeasure measure;
    Store *store;      /* may be NULL */
    const char *error; /* what ended the search early */
    SlurmMemory slurm;
    GHashTable
        *checked_passes; /* those that fired in a variant whose output was checked, and where */
    int names_given;
    double search_start;
    double deadline;      /* of the whole job */
    double build_seconds; /* that the first build with probes took */
    double byte_seconds;  /* what a byte of variants adds to that; 0 until it is known */
    bool skips_timers;    /* there is no time to time each winner inside the program */
    bool is_hurried;      /* the user has pressed Ctrl-C once */
} Tuner;

/* A run of the recipe, and the units that it left. */
typedef struct {
    UnitList units;
    RecipeRun run;
} Rewrite;

/* Opens the store, makes the tuner's folder and compiles the runtime in it. Returns a problem. */
const char *tuner_open(Tuner *tuner);

void tuner_select(Tuner *tuner, int workload);

/* Adds the runtime's source files to a delivery. */
void tuner_add_runtime(Arena *arena, Delivery *delivery);

/* A path in the job's folder that has not been given before. */
const char *tuner_new_path(Tuner *tuner, const char *stem, const char *extension);

/* Seconds on a steady clock. */
double tuner_now(void);

/* Runs the recipe on forks of the units. The job's fixed settings come before `settings`, which may
 * be NULL; `only` is recipe_run's. */
Rewrite tuner_rewrite(Arena *arena, const Tuner *tuner, const Settings *settings,
                      const StringList *only);

/* The same with the output check, which costs a parse of each changed file. */
Rewrite tuner_rewrite_checked(Arena *arena, const Tuner *tuner, const Settings *settings,
                              const StringList *only);

/* A copy whose units can be changed. */
Rewrite tuner_fork_rewrite(Arena *arena, const Rewrite *rewrite);

bool tuner_is_fixed(const Tuner *tuner, const char *parameter);

StringList tuner_copy_strings(Arena *arena, const StringList *strings);

const ProjectFile *tuner_file(const Tuner *tuner, const Unit *unit);

/* The program with the files that the rewrite changed, and built as it asks. */
Version tuner_version(Arena *arena, const Tuner *tuner, const Rewrite *rewrite);

/* Where the user has a file of the program, and what a patch of it must know. */
const char *tuner_users_path(Arena *arena, const Project *project, const ProjectFile *file);
PatchOrigin tuner_origin(Arena *arena, const Project *project, const ProjectFile *file);

/* Appends the flags that make a compiler do the arithmetic as it is written. They do not undo what
 * a recipe asks, since that is under test. */
void tuner_add_exact_flags(Arena *arena, const Tuner *tuner, const RecipeBuild *build_options,
                           StringList *flags);

/* Shows what is going on and the time left, in one line of a terminal. NULL clears the line. */
void tuner_show(const Tuner *tuner, const char *status);

#endif
