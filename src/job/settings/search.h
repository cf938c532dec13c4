/* The search for build settings that make the patched program faster and keep its results. */
#ifndef WHET_JOB_SETTINGS_SEARCH_H
#define WHET_JOB_SETTINGS_SEARCH_H

#include "job/job.h"
#include "job/settings/contest.h"

/* The program with the job's patch, under the user's own build, and one run of it. */
typedef struct {
    Entrant entrant;
    Outcome outcome;
} Patched;

/* The seconds that a search could put to good use; 0 if not even its first trial fits the budget.
 */
double settings_seconds(const Job *job, double budget);

/* Fills in job->settings. The first trial, and the timing of what seems to gain, may go past the
 * deadline. */
void settings_search(Job *job, const TuneOptions *options, const Patched *patched, double deadline);

#endif
