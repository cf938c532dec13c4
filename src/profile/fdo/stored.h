/* Folders of gcc's files. Functions that return a string return a problem, or NULL. */
#ifndef WHET_PROFILE_FDO_STORED_H
#define WHET_PROFILE_FDO_STORED_H

#include "profile/fdo/gcov.h"
#include "profile/fdo/groups.h"

/* The .gcda files in and below a folder, by their paths from it. */
StringList stored_list(Arena *arena, const char *folder);

const char *stored_read_notes(Arena *arena, const char *path, GcovUnit *unit);
const char *stored_read_counts(Arena *arena, const char *path, GcovCounts *counts);

/* Reads a .gcda and adds it to the unit, which it must fit. */
const char *stored_add(Arena *arena, const char *path, int weight, GcovUnit *unit,
                       GcovCounts *counts);

/* The flows of the units' routines, in order. */
Flows stored_flows(Arena *arena, GcovUnit *units, int count);

/* Learns from the exact profiles in the folders, whose files may have any names. */
const char *stored_learn(Arena *arena, GcovUnit *units, int count, const StringList *folders,
                         CounterGroups *groups);

#endif
