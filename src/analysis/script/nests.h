/* The nests of a MATLAB routine. */
#ifndef WHET_ANALYSIS_SCRIPT_NESTS_H
#define WHET_ANALYSIS_SCRIPT_NESTS_H

#include "analysis/nest.h"

/* As nest_find_all: each outermost loop, and each assignment outside loops that reads a slice. */
NestList script_nests(Unit *unit, Routine *routine);

/* Whether it holds a range or a colon, other than inside a call or an element. */
bool script_has_range(const Expr *expr);

/* Whether it is an array's element with a range or a colon among its subscripts. */
bool script_is_slice(const Expr *expr);

#endif
