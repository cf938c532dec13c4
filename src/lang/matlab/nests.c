/* The MATLAB statements that are worth optimizing: loops, and those that read slices. */
#include "lang/matlab/nests.h"

#include "lang/matlab/forms.h"

bool matlab_has_range(const Expr *expr)
{
    bool looks_inside = expr->kind != EXPR_ELEMENT && expr->kind != EXPR_CALL;
    for (int i = 0; looks_inside && i < expr->operands.count; i++)
        if (matlab_has_range(expr->operands.items[i]))
            return true;
    return expr->kind == EXPR_RANGE || form_of(expr) == FORM_COLON;
}

bool matlab_is_slice(const Expr *expr)
{
    for (int i = 1; expr->kind == EXPR_ELEMENT && i < expr->operands.count; i++)
        if (matlab_has_range(expr->operands.items[i]))
            return true;
    return false;
}

static bool find_slice(const Expr *expr, void *is_found)
{
    *(bool *)is_found |= matlab_is_slice(expr);
    return true;
}

bool matlab_is_nest(const Stmt *stmt)
{
    bool has_slice = false;
    if (stmt->kind == STMT_ASSIGN)
        expr_walk(stmt->as.assign.value, find_slice, &has_slice);
    return has_slice || stmt_is_loop(stmt) ||
           (stmt->kind == STMT_OPAQUE && g_str_equal(stmt->as.opaque.form, FORM_FOR_EACH));
}
