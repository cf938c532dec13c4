/* Whether an expression is invariant in some code, for the reader and the printer. A unit that is
 * being read has no summaries yet, so every call that is not declared pure counts as unknown. */
#ifndef WHET_LANG_C_INVARIANT_H
#define WHET_LANG_C_INVARIANT_H

#include "il/unit.h"

/* Whether evaluating it twice, or not at all, would make no difference. */
bool invariant_is_pure(const Expr *expr);

/* Whether it surely has the same value, or names the same place, anywhere in the code. */
bool invariant_value(const Unit *unit, const Expr *expr, const Stmt *code);
bool invariant_place(const Unit *unit, const Expr *place, const Stmt *code);

#endif
