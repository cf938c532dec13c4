/* Recording the tuner's results in the job. */
#ifndef WHET_JOB_RESULTS_H
#define WHET_JOB_RESULTS_H

#include "job/job.h"

/* Gives each of the survey's nests its result or a reason, writes the winning settings into the
 * recipe's text, and lists the assumptions that were made. */
void results_record(Job *job);

#endif
