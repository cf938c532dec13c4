/* A structural hash, by which the planner knows a variant that it has seen. */
#ifndef WHET_PLAN_HASH_H
#define WHET_PLAN_HASH_H

#include "il/unit.h"

/* Of the routines that passes have changed. Comments, the grouping of statements, parentheses and
 * the names of new variables do not count. */
uint64_t hash_of_changes(const Unit *unit);

#endif
