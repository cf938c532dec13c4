/* Calls of built-in functions. */
#include "rewrite/repeat/builtin.h"

#include "effects/effects.h"
#include "il/build.h"
#include "lang/language.h"

bool builtin_is_called(const Unit *unit, const Expr *expr, const char *name, int arguments)
{
    if (expr->kind != EXPR_CALL || expr->operands.count != arguments + 1)
        return false;
    const Symbol *callee = expr_variable(expr->operands.items[0]);
    return callee && callee->purity == PURITY_PURE && unit->rules.has_array_syntax &&
           !effects_callee(unit, expr) && g_ascii_strcasecmp(callee->name, name) == 0;
}

const Expr *builtin_call(Arena *arena, const char *name, const Type *result, const Expr *argument)
{
    const Symbol callee = {
        .name = name, .kind = SYMBOL_ROUTINE, .type = result, .purity = PURITY_PURE};
    const Expr *operands[] = {build_variable(arena, arena_copy(arena, &callee, sizeof callee)),
                              argument};
    return build_expr(arena, EXPR_CALL, result, operands, 2);
}

const Refusal *builtin_prefetch_obstacle(const Site *site)
{
    const char *lack = site->unit->language->without_prefetch;
    return lack ? refusal_new(site->unit->arena, site->stmt->span, "not-expressible", "%s", lack)
                : NULL;
}

const Stmt *builtin_prefetch(Arena *arena, const Expr *address)
{
    Stmt *call = build_stmt(arena, STMT_EVALUATE);
    call->as.evaluate = builtin_call(arena, "__builtin_prefetch", &type_void, address);
    return call;
}
