/* The parameter `least_work`, which is read off the saved calls instead of being searched. */
#ifndef WHET_TUNE_THRESHOLD_H
#define WHET_TUNE_THRESHOLD_H

#include "tune/target.h"

/* Fixes it, if the nest has it and the user has not: at its largest value that lies well below the
 * volume of the saved calls or, where that is not known, at its default. */
void threshold_fix(Tuner *tuner, const TuneTarget *target);

#endif
