/* Simplifying the signed integer sums that rewrites produce. */
#ifndef WHET_IL_TIDY_H
#define WHET_IL_TIDY_H

#include "il/expr.h"

/* Merges like terms and literals in every sum that is not the user's own text: (i + 1) - 1 becomes
 * i, and -min(a, b) becomes max(-a, -b). Terms otherwise keep their order. */
const Expr *tidy_sums(Arena *arena, const Expr *expr);

#endif
