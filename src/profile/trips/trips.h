/* How many iterations each loop has on average, from one run under gcc's coverage counters. */
#ifndef WHET_PROFILE_TRIPS_TRIPS_H
#define WHET_PROFILE_TRIPS_TRIPS_H

#include "analysis/estimate/sizes.h"
#include "project/project.h"

/* Appends the counts for the loops that ran, of a unit that is the program's first file. A loop
 * that shares its first line with its body cannot be told from it, and is left out. Returns a
 * problem or NULL. */
const char *trips_profile(Arena *arena, Project *project, const Unit *unit, SizeFacts *facts);

#endif
