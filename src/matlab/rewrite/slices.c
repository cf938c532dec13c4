/* What the passes on single statements share. */
#include "matlab/rewrite/slices.h"

#include "matlab/analysis/changes.h"

const Expr *slices_plain_value(const Site *site)
{
    if (site->stmt->kind != STMT_ASSIGN)
        return NULL;
    for (int i = 0; i < 2; i++) {
        Changes changes = changes_of_expr(site->unit, stmt_expr(site->stmt, i));
        if (changes.call || changes.written.count > 0)
            return NULL;
    }
    return site->stmt->as.assign.value;
}

Verdict slices_pass_over(const Site *site)
{
    return pass_refuse(site, NOWHERE, "not-applicable", "finds no slice to work on");
}

bool slices_is_gram_product(const Expr *expr)
{
    if (expr->kind != EXPR_BINARY || expr->as.op != OP_MULTIPLY)
        return false;
    const Expr *left = expr_strip(expr->operands.items[0]);
    const Expr *right = expr_strip(expr->operands.items[1]);
    const Expr *turned = form_is_transpose(left) ? left : right;
    return form_is_transpose(turned) &&
           form_equal(expr_strip(turned->operands.items[0]), turned == left ? right : left);
}

const Expr *slices_map(Arena *arena, const Expr *expr, ExprMapper *replace, void *context)
{
    const Expr *replacement = code_has_loose_end(expr) ? NULL : replace(expr, context);
    if (replacement || form_of(expr) >= FORM_HANDLE || slices_is_gram_product(expr))
        return replacement ? replacement : expr;
    bool is_lazy = expr->kind == EXPR_BINARY && infix_of(expr)->binding <= BIND_AND;
    bool is_indexed = expr->kind == EXPR_ELEMENT || expr->kind == EXPR_CALL ||
                      expr->kind == EXPR_MEMBER || form_of(expr) == FORM_CONTENT ||
                      form_of(expr) == FORM_FIELD;
    const Expr **parts = ARENA_ARRAY(arena, const Expr *, expr->operands.count);
    for (int i = 0; i < expr->operands.count; i++) {
        const Expr *part = expr->operands.items[i];
        parts[i] =
            (i == 0 ? is_indexed : is_lazy) ? part : slices_map(arena, part, replace, context);
    }
    return expr_with_operands(arena, expr, parts);
}

const Expr *slices_keep(Checks *checks, const Expr *slice, StmtList *before)
{
    const Symbol *array = changes_root(slice);
    const Expr *kept =
        checks_fresh(checks, array ? arena_printf(checks->arena, "%s_part", array->name) : "part");
    VECTOR_PUSH(checks->arena, before, build_assign(checks->arena, kept, slice));
    return kept;
}

Verdict slices_accept(Checks *checks, StmtList before, const Expr *value, const char *summary)
{
    const Stmt *changed = stmt_with_expr(checks->arena, checks->site->stmt, 1, value);
    VECTOR_PUSH(checks->arena, &before, changed);
    return checks_accept(
        checks,
        before.count == 1 ? changed : build_sequence(checks->arena, before.items, before.count),
        summary);
}
