/* Measuring what the opt-ins that the user has not given would gain. */
#ifndef WHET_JOB_SETTINGS_OFFERS_H
#define WHET_JOB_SETTINGS_OFFERS_H

#include "job/settings/search.h"

/* The seconds that it could put to good use. */
double offers_seconds(const Job *job);

/* Adds to job->offers those that pay. It starts on none whose first run cannot end by the
 * deadline; the timing of one that seems to pay may go past it. */
void offers_measure(Job *job, const TuneOptions *options, const Patched *patched, double deadline);

#endif
