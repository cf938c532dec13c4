/* Whether the two sides of an array assignment overlap, and what that allows. */
#ifndef WHET_REWRITE_OVERLAP_H
#define WHET_REWRITE_OVERLAP_H

#include "il/unit.h"

/* In which orders the elements of `target` can be written while those of `source` are read. */
enum { OVERLAP_FORWARD = 1, OVERLAP_BACKWARD = 2, OVERLAP_EITHER = 3 };
unsigned overlap_safe_orders(const Unit *unit, const Expr *target, const Expr *source);

/* Whether the expression's value may depend on elements of the target's array. */
bool overlap_may_read(const Unit *unit, const Expr *expr, const Expr *target);

#endif
