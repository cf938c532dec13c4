/* Conditional compilation: conditions that hold for a whole build, and that the preprocessor tests.
 * One may stand first among a guard's conditions. */
#ifndef WHET_IL_CONDITIONAL_H
#define WHET_IL_CONDITIONAL_H

#include "il/stmt.h"

/* The form of an opaque statement that does nothing in the builds that meet its last part. */
#define FORM_CONDITIONAL "an #if, which the pass 'this-build' can resolve,"

/* `text` is what follows an #if; it is empty for the condition that every build meets. */
const Expr *conditional_new(Arena *arena, const char *text);

/* That text, or NULL if the expression is no such condition. */
const char *conditional_text(const Expr *expr);

/* The condition of a statement of that form; else NULL. */
const Expr *conditional_of(const Stmt *stmt);

#endif
