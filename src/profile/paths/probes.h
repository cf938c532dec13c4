/* The code that counts a graph's paths. */
#ifndef WHET_PROFILE_PATHS_PROBES_H
#define WHET_PROFILE_PATHS_PROBES_H

#include "profile/paths/numbering.h"

/* Fills the graph's slots with the calls of runtime/paths, for the routine with this index. */
void paths_add_probes(Arena *arena, const Numbering *numbering, int routine);

#endif
