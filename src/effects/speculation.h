/* Whether an expression may be evaluated where the program did not evaluate it. */
#ifndef WHET_EFFECTS_SPECULATION_H
#define WHET_EFFECTS_SPECULATION_H

#include "il/unit.h"

/* True if the expression writes nothing and cannot trap, also in a build that checks subscripts,
 * signed overflow or floating-point exceptions. Real sums and products count as safe; a load, a
 * division by a variable and a shape inquiry of an array that may be unallocated do not. */
bool can_speculate(const Unit *unit, const Expr *expr);

/* Whether the program evaluates this part of an expression at the new place anyway. */
typedef bool IsEvaluated(const Expr *part, const void *context);

/* As can_speculate, for a caller that knows of such parts. */
bool can_speculate_given(const Unit *unit, const Expr *expr, IsEvaluated *is_evaluated,
                         const void *context);

/* The integer expression itself if it can be speculated; else with its arithmetic done in a wider
 * type, where it may not overflow. In a real type, a quotient keeps its fraction. */
const Expr *speculation_widen(const Unit *unit, const Expr *expr, const Type *type);

/* Whether an operand is only located, not read, given whether the expression is. */
bool speculation_only_locates(const Expr *expr, bool is_located, int operand);

#endif
