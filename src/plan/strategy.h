/* The strategies that the planner can offer for a nest, as pieces of recipe. */
#ifndef WHET_PLAN_STRATEGY_H
#define WHET_PLAN_STRATEGY_H

#include "plan/traits.h"

/* In `steps`, nest:apply marks what the strategy is about: if that does not fire, the strategy is
 * not offered. $NAME stands for a default that depends on the nest or the machine, and a line that
 * starts with | is written only when threads are wanted. */
typedef struct {
    const char *name;
    const char *purpose;
    unsigned needs; /* of Trait */
    const char *steps;
} Strategy;

/* Most promising first; ends with one that has no name. */
extern const Strategy strategies[];

/* Passes that may turn a nest into one that the others can take; ends with NULL. */
extern const char *const strategy_preparations[];

#endif
