/* Dividing the time budget among the targets. */
#ifndef WHET_TUNE_BUDGET_H
#define WHET_TUNE_BUDGET_H

#include "tune/target.h"

/* Marks the targets that get a trial whatever the budget. They must have been captured. */
void budget_mark_hottest(const Tuner *tuner, const TuneTargets *targets);

/* Gives each target one trial and then goes on, until nothing is left or until `end`. It stops
 * sooner where checking the winners would otherwise pass the job's deadline. */
void budget_spend(Tuner *tuner, const TuneTargets *targets, double end);

/* Whether there is time for the two builds and the runs that time each winner in the program. */
bool budget_allows_timers(const Tuner *tuner);

/* The seconds that selecting all the winners should take. */
double budget_for_selection(const Tuner *tuner);

#endif
