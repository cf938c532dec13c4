/* What the parts of one tuning job share, and turning settings into a version of the program. */
#ifndef WHET_TUNE_JOB_H
#define WHET_TUNE_JOB_H

#include "tune/tune.h"

typedef struct {
    Arena *arena;
    Project *project;
    const Recipe *recipe;
    const PassContext *context;
    const UnitList *units;
    const TuneOptions *options;
    Diag *diag;
    const char *folder;                         /* for the tuner's own files */
    const char *capture_object, *driver_object; /* runtime/replay, compiled */
    Settings fixed;                             /* in force in every trial */
    RecipeMeasure measure;
    const Outcome *exact_original; /* its run without contraction, once that has been needed */
    int names_given;
    double search_start;
    bool is_hurried; /* the user has pressed Ctrl-C once */
} Job;

/* A run of the recipe, and the units that it left. */
typedef struct {
    UnitList units;
    RecipeRun run;
} Rewrite;

/* Makes the job's folder and compiles the runtime in it. Returns a problem. */
const char *job_open(Job *job);

/* Writes the runtime's source files into a folder. Returns a problem. */
const char *job_write_runtime(Arena *arena, const char *folder);

/* A path in the job's folder that has not been given before. */
const char *job_new_path(Job *job, const char *stem, const char *extension);

/* Seconds on a steady clock. */
double job_now(void);

/* Runs the recipe on forks of the units. The job's fixed settings come before `settings`, which may
 * be NULL; `only` is recipe_run's. */
Rewrite job_rewrite(Arena *arena, const Job *job, const Settings *settings, const StringList *only);

/* A copy whose units can be changed. */
Rewrite job_fork_rewrite(Arena *arena, const Rewrite *rewrite);

bool job_is_fixed(const Job *job, const char *parameter);

StringList job_copy_strings(Arena *arena, const StringList *strings);

const ProjectFile *job_file(const Job *job, const Unit *unit);

/* The program with the files that the rewrite changed, and built as it wishes. */
Version job_version(Arena *arena, const Job *job, const Rewrite *rewrite);

/* Appends the flags that make a compiler do the arithmetic as it is written. They do not undo what
 * a recipe wishes, since that is under test. */
void job_add_exact_flags(Arena *arena, const RecipeBuild *wishes, StringList *flags);

/* Shows what is going on, in one line of a terminal. NULL clears the line. */
void job_show(const Job *job, const char *status);

/* A command that runs beside the caller. */
typedef struct Background Background;
Background *background_start(Arena *arena, const Command *command);

/* Waits for it, which must happen once. Returns why it failed, or NULL. */
const char *background_finish(Background *background, ProcessEnd *end);

#endif
