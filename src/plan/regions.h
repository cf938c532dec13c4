/* Which of the targets that lie in each other get plans. A recipe cannot rewrite both. */
#ifndef WHET_PLAN_REGIONS_H
#define WHET_PLAN_REGIONS_H

#include "plan/beam.h"

/* Searches for plans, and may add targets. Returns one entry for each target, whose list of plans
 * is empty if it has none or gives way to another. Targets for memory and those whose arrays grow
 * are not searched, and the latter get a why_not if they give way. */
PlannedList regions_search(Arena *arena, const Repertoire *repertoire, PlanTargets *targets);

#endif
