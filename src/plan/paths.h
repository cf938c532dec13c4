/* The strategies that a path profile suggests for a nest. */
#ifndef WHET_PLAN_PATHS_H
#define WHET_PLAN_PATHS_H

#include "plan/plan.h"
#include "plan/strategy.h"

/* The strategies for the target's patterns, followed by all the usual ones. */
NestStrategies plan_paths_strategies(Arena *arena, const PlanTarget *target,
                                     const NestStrategies *usual);

#endif
