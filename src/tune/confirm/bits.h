/* Comparing, inside the program, the bits of the winners that no replay vouches for. */
#ifndef WHET_TUNE_CONFIRM_BITS_H
#define WHET_TUNE_CONFIRM_BITS_H

#include "tune/subject.h"

/* Drops the winners whose bits differ, and those whose bits cannot be compared and are in doubt.
 * The others' results get the count of what was compared, or `not_compared`. */
void bits_check(Tuner *tuner, const SubjectList *subjects);

/* A library function in the nest that the compiler, unasked, may replace by a vector version that
 * rounds differently; else NULL. */
const char *bits_vector_function(const Subject *subject);

#endif
