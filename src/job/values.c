/* The values that sizes, flags and divisors usually have in a nest. */
#include "job/values.h"

#include "il/build.h"
#include "probe/probe.h"
#include "rewrite/rewrite.h"

typedef struct {
    const Site *nest;
    Effects effects;
    SymbolList found;
} Finder;

static bool add_variables(const Expr *expr, void *context)
{
    Finder *finder = context;
    const Site *nest = finder->nest;
    const Symbol *symbol = expr->kind == EXPR_VARIABLE ? expr->as.symbol : NULL;
    if (symbol && symbol->kind != SYMBOL_CONSTANT && symbol->kind != SYMBOL_ROUTINE &&
        (symbol->type->kind == TYPE_INTEGER || symbol->type->kind == TYPE_BOOLEAN) &&
        !symbol->value && !stmt_declares(nest->stmt, symbol) &&
        !effects_may_write(nest->unit, &finder->effects, symbol) && can_speculate(nest->unit, expr))
        symbol_list_add(nest->unit->arena, &finder->found, symbol);
    return expr->kind != EXPR_ELEMENT;
}

static bool find_factors(const Expr *expr, void *context)
{
    if (expr->kind != EXPR_BINARY || expr->type->kind != TYPE_INTEGER)
        return true;
    if (expr->as.op == OP_MULTIPLY)
        expr_walk(expr, add_variables, context);
    if (expr->as.op == OP_DIVIDE || expr->as.op == OP_REMAINDER)
        expr_walk(expr->operands.items[1], add_variables, context);
    return true;
}

static bool find_tests(const Stmt *stmt, void *context)
{
    for (int i = 0; (stmt_is_loop(stmt) || stmt->kind == STMT_IF) && i < stmt_expr_count(stmt); i++)
        expr_walk(stmt_expr(stmt, i), add_variables, context);
    return true;
}

SymbolList values_of_interest(const Site *nest)
{
    Finder finder = {nest, effects_of_stmt(nest->unit, nest->stmt), {0}};
    stmt_walk(nest->stmt, find_tests, &finder);
    stmt_walk_exprs(nest->stmt, find_factors, &finder);
    return finder.found;
}

const Stmt *values_probe(const Unit *unit, const Symbol *variable, int word)
{
    Arena *arena = unit->arena;
    const Expr *value = build_variable(arena, variable);
    if (variable->type->kind == TYPE_BOOLEAN)
        value = build_conditional(arena, value, build_integer(arena, 1), build_integer(arena, 0));
    return probe_statement(
        unit, "whet_value",
        (ProbeArguments){{build_integer(arena, word), build_integer(arena, VALUES_KEPT),
                          build_convert(arena, &type_long, value)}});
}

void values_read(const int64_t *words, CommonValue *value)
{
    for (int i = 2; i < VALUE_WORDS && words[0] > 0; i += 2) {
        const double share = (double)words[i + 1] / (double)words[0];
        if (share > value->share) {
            value->value = words[i];
            value->share = share;
        }
    }
}
