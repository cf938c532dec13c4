/* The nests of a MATLAB routine. */
#include "analysis/script/nests.h"

#include "lang/matlab/forms.h"

bool script_has_range(const Expr *expr)
{
    bool looks_inside = expr->kind != EXPR_ELEMENT && expr->kind != EXPR_CALL;
    for (int i = 0; looks_inside && i < expr->operands.count; i++)
        if (script_has_range(expr->operands.items[i]))
            return true;
    return expr->kind == EXPR_RANGE || form_of(expr) == FORM_COLON;
}

bool script_is_slice(const Expr *expr)
{
    for (int i = 1; expr->kind == EXPR_ELEMENT && i < expr->operands.count; i++)
        if (script_has_range(expr->operands.items[i]))
            return true;
    return false;
}

static bool find_slice(const Expr *expr, void *is_found)
{
    *(bool *)is_found |= script_is_slice(expr);
    return true;
}

static bool is_nest(const Stmt *stmt)
{
    bool has_slice = false;
    if (stmt->kind == STMT_ASSIGN)
        expr_walk(stmt->as.assign.value, find_slice, &has_slice);
    return has_slice || stmt_is_loop(stmt) ||
           (stmt->kind == STMT_OPAQUE && g_str_equal(stmt->as.opaque.form, FORM_FOR_EACH));
}

static Site search(Site site, NestList *nests)
{
    if (is_nest(site.stmt)) {
        site = unit_mark(&site);
        VECTOR_PUSH(site.unit->arena, nests,
                    (Nest){site.routine, site.stmt->span, site.stmt->handle, NULL});
        return site;
    }
    for (int i = 0; i < stmt_child_count(site.stmt); i++) {
        Site child = search(site_child(&site, i), nests);
        site = site_above(&child, 1);
    }
    return site;
}

NestList script_nests(Unit *unit, Routine *routine)
{
    NestList nests = {0};
    search(site_of_routine(unit, routine), &nests);
    return nests;
}
