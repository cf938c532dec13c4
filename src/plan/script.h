/* The planner for MATLAB's nests. */
#ifndef WHET_PLAN_SCRIPT_H
#define WHET_PLAN_SCRIPT_H

#include "plan/plan.h"

/* Appends the target's block of the recipe, which starts with `opening`; or sets its why_not. */
void plan_script(const PassContext *context, PlanTarget *target, const char *opening, GString *out);

#endif
