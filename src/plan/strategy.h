/* The strategies that the planner can offer for a nest; strategies/ has their text. */
#ifndef WHET_PLAN_STRATEGY_H
#define WHET_PLAN_STRATEGY_H

#include "plan/traits.h"

typedef struct {
    const char *name; /* a helper's ends with its opening parenthesis */
    unsigned needs;   /* of Trait */
    const char *text;
    bool settles; /* the nest is no longer TRAIT_OPEN once this is offered */
} NestStrategy;

typedef struct {
    VECTOR(NestStrategy) helpers, strategies;
} NestStrategies;

NestStrategies strategy_load(Arena *arena);

#endif
