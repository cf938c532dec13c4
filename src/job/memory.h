/* Noticing a program that gives memory back to the kernel only to ask for it again. */
#ifndef WHET_JOB_MEMORY_H
#define WHET_JOB_MEMORY_H

#include "job/job.h"
#include "plan/plan.h"

/* Whether the run lost much time so. */
bool memory_is_wasted(const ProcessUsage *usage);

/* If it did, appends a target at the program's start, where there can be one. Returns whether it
 * has. */
bool job_add_memory_target(Job *job, PlanTargets *targets);

#endif
