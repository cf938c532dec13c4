/* Keeps the compiler's choice between the scalar and the vector versions of exp, sin and the like,
 * which round differently. A loop that calls vector ones stays as it is, since even its last
 * iterations call scalar ones. A loop that calls scalar ones is told to go on doing so. */
#ifndef WHET_DRIVER_VECTOR_MATH_H
#define WHET_DRIVER_VECTOR_MATH_H

#include "il/refusal.h"
#include "il/unit.h"

/* A function that the statement or its callees use, and that the compiler may replace by a vector
 * version unasked; else NULL. */
const char *vector_math_function(const Unit *unit, const Stmt *stmt);

/* Whether the compiler has such a choice anywhere in the unit. */
bool vector_math_occurs(const Unit *unit);

/* Whether the compiler calls only scalar versions in the statement, and is held to that. */
bool vector_math_is_held(const Unit *unit, const Stmt *stmt);

/* Why the choice cannot be kept with this replacement, or NULL. */
const Refusal *vector_math_check(const Site *site, const Stmt *replacement);

/* Sets stays_scalar in the loops of the routine that have changed and need it. */
void vector_math_hold(Unit *unit, Routine *routine);

#endif
