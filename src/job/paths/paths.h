/* Path profiles for the planner. */
#ifndef WHET_JOB_PATHS_PATHS_H
#define WHET_JOB_PATHS_PATHS_H

#include "job/job.h"

/* Gives their patterns to the survey's nests with at least this share, as job->paths asks. A short
 * nest may give its place to a loop around it. Returns false after reporting a saved profile that
 * does not fit; a run that fails is a warning. */
bool job_find_patterns(Job *job, double least_share);

#endif
