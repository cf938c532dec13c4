/* The planner: from analysis and a profile to a recipe. */
#ifndef WHET_PLAN_PLAN_H
#define WHET_PLAN_PLAN_H

#include "analysis/nest.h"
#include "pass/pass.h"

/* A nest worth planning for. */
typedef struct {
    Unit *unit; /* as nest_find_all left it */
    Nest nest;
    const char *file; /* as the recipe is to name it */
    double share;     /* of the program's time, from 0 to 1 */
} PlanTarget;

typedef VECTOR(PlanTarget) PlanTargets;

/* Appends a commented Lua recipe with one block a target, in their order. Every parameter has a
 * default that suits this machine. No unit changes. */
void plan_write(const PassContext *context, const PlanTargets *targets, GString *out);

#endif
