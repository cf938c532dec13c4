/* Noticing a program that gives memory back to the kernel only to ask for it again. */
#ifndef WHET_JOB_MEMORY_H
#define WHET_JOB_MEMORY_H

#include "job/job.h"
#include "plan/plan.h"

/* If the run lost much time so, appends a target at the program's start, or where there can be none
 * says what the user can do. Returns whether it appended one. */
bool job_add_memory_target(Job *job, PlanTargets *targets);

#endif
