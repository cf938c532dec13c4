/* A model's assumptions as run-time checks. */
#ifndef WHET_MODEL_NEEDS_H
#define WHET_MODEL_NEEDS_H

#include "model/model.h"

/* Ends the building of a model: refuses if its assumptions can never hold. */
void needs_settle(NestModel *model);

/* Assumes that every size can be evaluated ahead of the nest, as new loop bounds will do. */
void needs_evaluate_sizes(NestModel *model);

/* Also assumes that the sizes are far from overflowing, so that new arithmetic on them is safe.
 * If that takes a guard, the guard leaves the empty cases to the fallback too, which keeps the new
 * code simple. */
void needs_limit_sizes(NestModel *model);

/* Limits the sizes, and assumes a condition on them. */
void needs_assume(NestModel *model, __isl_take isl_set *condition);

/* The checks for everything assumed so far; empty if the code around the nest has made them. */
Guard needs_guard(NestModel *model);

/* The conditions of that guard which concern the sizes alone. */
ExprList needs_size_conditions(NestModel *model);

bool needs_is_empty(const Guard *needs);

/* The subscripts of one corner of the box around the elements that the nest touches. */
const Expr **needs_corner(NestModel *model, const Array *array, bool is_last);

/* Assumes that the nest touches the array. */
void needs_reach(NestModel *model, const Array *array);

/* Likewise, if only that makes its corners safe to evaluate. */
void needs_touch(NestModel *model, const Array *array);

#endif
