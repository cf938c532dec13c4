/* Dividing the time budget of the search among the targets. */
#ifndef WHET_TUNE_BUDGET_H
#define WHET_TUNE_BUDGET_H

#include "tune/target.h"

/* Gives each target one trial, and then goes on until the deadline, or until nothing is left. */
void budget_spend(Tuner *tuner, const TuneTargets *targets, double deadline);

#endif
