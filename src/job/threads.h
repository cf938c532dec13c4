/* What --threads asks of the stack and of the user's own build. */
#ifndef WHET_JOB_THREADS_H
#define WHET_JOB_THREADS_H

#include "job/job.h"

/* If the program fails only because -fopenmp overflows its stack, warns and opens it again without
 * threads. */
void threads_check_stack(Job *job, const ProjectSpec *spec);

/* Adds to the job's result the flags, variables and stack limit that its threads need. */
void threads_add_requirements(Job *job);

#endif
