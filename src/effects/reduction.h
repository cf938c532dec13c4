/* Recognizes scalars that a loop only accumulates into. */
#ifndef WHET_EFFECTS_REDUCTION_H
#define WHET_EFFECTS_REDUCTION_H

#include "il/unit.h"

/* One statement that folds values into a variable: s += x, s = s * x, if (x > s) s = x. */
typedef struct {
    Reduction reduction;
    const Stmt *stmt;
    ExprList terms; /* what it folds in; none mentions the variable */
    bool is_strict; /* of a minimum or maximum: a tie or a NaN keeps the old value */
    bool is_call;   /* of one: the library's function, which drops a NaN on either side */
} Update;

typedef struct {
    Reduction reduction;
    VECTOR(Update) updates; /* every statement of the body that mentions the variable */
} Accumulator;

typedef VECTOR(Accumulator) AccumulatorList;

/* Whether the statement is an update, in the variable's own type or a narrower one. */
bool reduction_match(const Unit *unit, const Stmt *stmt, Update *update);

/* The variables from outside a loop's body that it mentions only in updates with one operator. */
AccumulatorList reduction_find_all(const Unit *unit, const Stmt *body);

/* Whether the expression is a call of the library's absolute value. */
bool reduction_is_magnitude(const Expr *expr);

#endif
