/* Whether an expression is invariant in some code. The reader and the printer come before the
 * analyses, so they use this conservative test. */
#ifndef WHET_LANG_C_INVARIANT_H
#define WHET_LANG_C_INVARIANT_H

#include "il/unit.h"

/* Whether evaluating it twice, or not at all, would make no difference. */
bool invariant_is_pure(const Expr *expr);

/* Whether it surely has the same value, or names the same place, anywhere in the code. */
bool invariant_value(const Rules *rules, const Expr *expr, const Stmt *code);
bool invariant_place(const Rules *rules, const Expr *place, const Stmt *code);

#endif
