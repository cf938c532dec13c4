/* Choosing nests again once their paths are known. */
#ifndef WHET_JOB_PATHS_WIDEN_H
#define WHET_JOB_PATHS_WIDEN_H

#include "job/survey.h"

/* A nest with only a few iterations has little to gain alone. Where the patterns show such a nest
 * in loops that the model refuses, those become the nest, with the shares of all in them. Each
 * nest's patterns must be those of its whole routine. */
void widen_short_nests(Analysis *analysis, Survey *survey);

#endif
