/* How many iterations each counted loop of a file has on average, from one run. */
#ifndef WHET_JOB_MEAN_TRIPS_H
#define WHET_JOB_MEAN_TRIPS_H

#include "model/estimate/sizes.h"
#include "project/project.h"

/* Appends the means of the loops that ran in the program's first file. Returns false after
 * reporting why it cannot. */
bool mean_trips_measure(Arena *arena, Project *project, SizeFacts *facts, Diag *diag);

#endif
