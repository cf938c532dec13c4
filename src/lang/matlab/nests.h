/* The MATLAB statements that are worth optimizing: loops, some calls, and those that read slices.
 */
#ifndef WHET_LANG_MATLAB_NESTS_H
#define WHET_LANG_MATLAB_NESTS_H

#include "il/unit.h"

/* Whether it is a loop, or an assignment that reads a slice. */
bool matlab_is_nest(const Stmt *stmt);

/* Whether it assigns the results of a function of the user's that is recursive, or is given a
 * function handle. The first needs the search path, and prepares for the second. */
void matlab_find_call_nests(const Unit *unit);
bool matlab_is_call_nest(const Unit *unit, const Stmt *stmt);

/* Whether it holds a range or a colon, other than inside a call or an element. */
bool matlab_has_range(const Expr *expr);

/* Whether it is an array's element with a range or a colon among its subscripts. */
bool matlab_is_slice(const Expr *expr);

#endif
