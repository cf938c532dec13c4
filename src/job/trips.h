/* Measuring the trip counts of the loops in hot nests. */
#ifndef WHET_JOB_TRIPS_H
#define WHET_JOB_TRIPS_H

#include "job/survey.h"

/* Fills in the loops and values of each nest that is not refused, by one run of an instrumented
 * build. Returns a problem or NULL. */
const char *trips_count(Arena *arena, Project *project, Survey *survey);

#endif
