/* The stages after tuning, and their part of the budget. */
#ifndef WHET_JOB_SETTINGS_EXTRAS_H
#define WHET_JOB_SETTINGS_EXTRAS_H

#include "job/job.h"

/* The seconds of the budget that the tuner must leave them. */
double extras_seconds(const Job *job, double budget);

/* Searches build settings and measures offers, in what is left of the budget, but in no less than
 * the seconds that were set aside. */
void extras_find(Job *job, const TuneOptions *options, double set_aside);

#endif
