/* What the passes on single statements share. */
#ifndef WHET_MATLAB_REWRITE_SLICES_H
#define WHET_MATLAB_REWRITE_SLICES_H

#include "matlab/rewrite/checks.h"

/* The value of an assignment in which nothing has an effect, so that its parts may be evaluated in
 * any order once checks_require_arrays has seen it. Otherwise NULL. */
const Expr *slices_plain_value(const Site *site);

/* The quiet refusal of a statement that holds nothing for a pass. */
Verdict slices_pass_over(const Site *site);

/* Whether it is a' * a or a * a', which an engine rounds otherwise once both sides share memory. */
bool slices_is_gram_product(const Expr *expr);

/* As expr_map, but only on parts that are sure to be evaluated, and that mean the same outside the
 * expression. */
const Expr *slices_map(Arena *arena, const Expr *expr, ExprMapper *replace, void *context);

/* A new variable for a slice, assigned at the end of `before`. */
const Expr *slices_keep(Checks *checks, const Expr *slice, StmtList *before);

/* Accepts `before`, and then the site's assignment with another value. */
Verdict slices_accept(Checks *checks, StmtList before, const Expr *value, const char *summary);

#endif
