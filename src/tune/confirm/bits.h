/* Comparing, inside the program, the bits of the winners that no replay has verified. */
#ifndef WHET_TUNE_CONFIRM_BITS_H
#define WHET_TUNE_CONFIRM_BITS_H

#include "tune/target.h"

/* Drops the winners whose bits differ, and those whose bits cannot be compared and are in doubt.
 * The others' results get the count of what was compared, or `not_compared`. */
void bits_check(Tuner *tuner, const TuneTargets *targets);

/* A library function in the nest that the compiler, unasked, may replace by a vector version that
 * rounds differently; else NULL. */
const char *bits_vector_function(const TuneTarget *target);

#endif
