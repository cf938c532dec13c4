/* Running lists of commands as the tasks of a Slurm job array. */
#ifndef WHET_TUNE_SLURM_H
#define WHET_TUNE_SLURM_H

#include "base/diag.h"
#include "base/process.h"

/* Commands that run one after another on one node, whether or not they succeed. */
typedef struct {
    VECTOR(Command) commands;
    ProcessResult *results; /* one for each command; NULL if the task never finished */
} SlurmTask;

/* What one job's submissions learn for the next. It starts as zeroes. */
typedef struct {
    bool omits_time;     /* the usual time limit is more than the partition allows */
    GHashTable *reasons; /* for waiting, that the user has been told */
} SlurmMemory;

typedef struct {
    const StringList *options; /* the user's, for sbatch */
    const char *folder;        /* a new one, which the nodes can see */
    double deadline;           /* on tuner_now's clock: tasks are cancelled then. 0: never */
    SlurmMemory *memory;
    Diag *diag;
} SlurmOrder;

/* Submits the tasks and waits. One that is lost, cancelled or out of time is submitted once more.
 * Ctrl-C cancels them all. Returns a problem, also if a task is lost twice. */
const char *slurm_run(Arena *arena, const SlurmOrder *order, SlurmTask *tasks, int count);

#endif
