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
    PassLog log;        /* of the strategy */
    bool is_minor;      /* the strategy ranks last */
    bool seeks_vectors; /* it gains only if the compiler vectorizes it */
    bool stays_scalar;  /* the compiler says that it does not */
    const char *remark; /* what the compiler says; NULL if it was not asked */
} Plan;

typedef struct {
    const char *prelude;              /* the steps that every plan starts with */
    const Draft *original, *prepared; /* the nest before the prelude, and after it */
    bool is_modelled;                 /* after the prelude */
    bool is_irregular; /* the nest has branches, calls or indirect accesses, or no model */
    VECTOR(Plan) list; /* the most promising first; no two have the same draft */
} Plans;

typedef struct {
    PlanTarget *target;
    Plans plans;
} Planned;

typedef VECTOR(Planned *) PlannedList;

/* The work is bounded by the target's share of the time, and loosely by `seconds` of processor
 * time. */
Plans beam_search(Arena *arena, const Repertoire *repertoire, const PlanTarget *target,
                  double seconds);

#endif
