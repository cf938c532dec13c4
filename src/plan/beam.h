/* The search for a nest's plans. */
#ifndef WHET_PLAN_BEAM_H
#define WHET_PLAN_BEAM_H

#include "plan/plan.h"
#include "plan/spelling.h"
#include "recipe/rehearsal.h"

/* Some moves and a strategy. */
typedef struct {
    const char *name;   /* theirs, joined by "+" */
    const char *steps;  /* as Lua */
    const Draft *draft; /* what they make of the nest, with each parameter at its default */
    int moves;
} Plan;

typedef struct {
    const char *prelude; /* the steps that every plan starts with */
    const Draft *original;
    VECTOR(Plan) list; /* the most promising first; no two have the same draft */
} Plans;

/* The work is bounded by the target's share of the time, and does not depend on a clock. */
Plans beam_search(Arena *arena, const Repertoire *repertoire, const PlanTarget *target);

#endif
