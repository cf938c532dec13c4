/* Assertions that this build checks. */
#ifndef WHET_IL_ASSERTION_H
#define WHET_IL_ASSERTION_H

#include "il/stmt.h"

/* The form of a pure opaque expression that is a whole statement, and ends the program unless its
 * operand holds. It may move with its iteration, but a call that reaches it may not be dropped. */
#define FORM_ASSERTION "a checked assertion"

static inline bool assertion_is_checked(const Stmt *stmt)
{
    return stmt->kind == STMT_EVALUATE && stmt->as.evaluate->kind == EXPR_OPAQUE &&
           g_str_equal(stmt->as.evaluate->as.opaque.form, FORM_ASSERTION);
}

#endif
