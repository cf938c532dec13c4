/* Submitting, watching and cancelling one job array, through Slurm's own commands. */
#ifndef WHET_TUNE_SLURM_QUEUE_H
#define WHET_TUNE_SLURM_QUEUE_H

#include "base/process.h"

/* Each cluster numbers its jobs by itself, so a number alone names no job. */
typedef struct {
    const char *number;
    const char *cluster; /* NULL: the local one */
} SlurmJob;

typedef struct {
    const char *problem; /* why the controller did not answer; the rest is then unknown */
    bool is_queued;      /* a task waits or runs */
    const char *reason;  /* why tasks wait, if none runs; may be NULL */
    int failed;          /* how many tasks ended in another state than COMPLETED */
    const char *failure; /* the state of one of those */
} SlurmStatus;

/* Of two options that disagree the later counts. Returns a problem. */
const char *slurm_submit(Arena *arena, const StringList *options, const char *script, int tasks,
                         SlurmJob *job);

SlurmStatus slurm_status(Arena *arena, const SlurmJob *job);
void slurm_cancel(Arena *arena, const SlurmJob *job);

/* The most tasks that an array may have. */
int slurm_array_limit(Arena *arena);

#endif
