/* The planner for MATLAB's nests. */
#ifndef WHET_MATLAB_PLANNER_H
#define WHET_MATLAB_PLANNER_H

#include "model/nest.h"
#include "rewrite/pass.h"

/* Appends the nest's block of the recipe, which starts with `opening`; or returns why there is
 * none, if a pass has said. `share` is of the program's time, from 0 to 1. */
const Refusal *matlab_plan(const PassContext *context, Unit *unit, const Nest *nest, double share,
                           const char *opening, GString *out);

#endif
