/* Expressions by which a running C, C++ or Fortran program tells a probe about its data. */
#ifndef WHET_PROBE_VALUES_H
#define WHET_PROBE_VALUES_H

#include "il/unit.h"

/* A place's address, as an integer. */
const Expr *probe_address(const Unit *unit, const Expr *place);

/* Whether taking a scalar's address would change how the code around it is compiled, so that a
 * probe must be given a copy. */
bool probe_needs_copy(const Unit *unit);

/* A lower bound or an extent of an array. NULL if the one in its type will do. */
const Expr *probe_bound(const Unit *unit, const Expr *array, const Type *type, int dimension,
                        bool is_lower);

/* 1 if the compiler knows the variable's value, else 0. NULL if the language cannot ask. */
const Expr *probe_is_constant(const Unit *unit, const Expr *variable);

#endif
