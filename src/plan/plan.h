/* The planner: from analysis and a profile to a recipe. */
#ifndef WHET_PLAN_PLAN_H
#define WHET_PLAN_PLAN_H

#include "model/nest.h"
#include "profile/paths/patterns.h"
#include "project/project.h"
#include "rewrite/pass.h"

/* A nest worth planning for. */
typedef struct {
    Unit *unit; /* as nest_find_all left it */
    Nest nest;
    const char *file;          /* as the recipe is to name it */
    double share;              /* of the program's time, from 0 to 1 */
    LoopPatterns patterns;     /* of its routine's loops, if their paths were counted */
    bool is_for_memory;        /* it only marks the place for the pass keep-memory */
    bool is_climbed;           /* plan_write added it, as the loop around another target */
    const Refusal *why_not;    /* set by plan_write if it leaves the nest out */
    Project *project;          /* whose compiler may be asked about the plans; may be NULL */
    const char *vector_remark; /* set by plan_write if that compiler leaves a plan scalar */
} PlanTarget;

typedef VECTOR(PlanTarget) PlanTargets;

/* Appends a commented Lua recipe with a block for each target that some pass can change. Every
 * parameter has a default that suits this machine. No unit changes. */
void plan_write(const PassContext *context, PlanTargets *targets, GString *out);

#endif
