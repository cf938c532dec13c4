/* Makes a version of a loop for strides of 1, which are usual where a stride is a variable. A guard
 * tests them, and the loop as it was takes all other cases. */
#include "rewrite/rewrite.h"

typedef struct {
    const Site *site;
    Effects effects;
    SymbolList strides;
} Strides;

static void consider(Strides *strides, const Expr *expr)
{
    const Site *site = strides->site;
    const Symbol *symbol = expr_variable(expr);
    if (symbol && symbol->type->kind == TYPE_INTEGER && !symbol->value &&
        !stmt_declares(site->stmt, symbol) &&
        !effects_may_write(site->unit, &strides->effects, symbol) &&
        rewrite_is_plain(site->unit, site->stmt, symbol))
        symbol_list_add(site->unit->arena, &strides->strides, symbol);
}

static bool find_product(const Expr *expr, void *context)
{
    Strides *strides = context;
    const Symbol *counter = strides->site->stmt->as.loop.counter;
    for (int side = 0; side < 2 && expr->kind == EXPR_BINARY && expr->as.op == OP_MULTIPLY; side++)
        if (expr_mentions(expr->operands.items[side], counter))
            consider(strides, expr->operands.items[!side]);
    return true;
}

static bool find_subscript(const Expr *expr, void *context)
{
    const Strides *strides = context;
    if (expr->kind == EXPR_ELEMENT && expr->operands.count > 1)
        expr_walk(unit_subscript(strides->site->unit, expr, expr->operands.count - 2), find_product,
                  context);
    return true;
}

static bool find_increment(const Stmt *stmt, void *context)
{
    const Strides *strides = context;
    const Symbol *symbol = stmt->kind == STMT_ASSIGN ? rewrite_defined(stmt) : NULL;
    const Expr *sum = symbol ? rewrite_stored(strides->site->unit->arena, stmt) : NULL;
    if (sum && sum->kind == EXPR_BINARY && sum->as.op == OP_ADD && sum->type->kind != TYPE_REAL &&
        expr_variable(sum->operands.items[0]) == symbol)
        consider(context, sum->operands.items[1]);
    return true;
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)context;
    (void)args;
    Arena *arena = site->unit->arena;
    const Refusal *refusal = rewrite_obstacle(site->unit, site->stmt);
    if (refusal)
        return (Verdict){.refusal = refusal};
    Strides strides = {site, effects_of_stmt(site->unit, site->stmt), {0}};
    consider(&strides, site->stmt->as.loop.step);
    stmt_walk_exprs(site->stmt, find_subscript, &strides);
    stmt_walk(site->stmt, find_increment, &strides);
    if (!strides.strides.count)
        return rewrite_nothing_to_do(site, "has no stride that is a variable");
    const Stmt *result = site->stmt;
    const char *names = NULL;
    Guard needs = {0};
    for (int i = 0; i < strides.strides.count; i++) {
        const Symbol *stride = strides.strides.items[i];
        const Expr *one = build_integer(arena, 1);
        const Expr *is_one = build_binary(arena, OP_EQUAL, build_variable(arena, stride), one);
        VECTOR_PUSH(arena, &needs.conditions, is_one);
        result = rewrite_substitute(arena, result, stride, one);
        names = rewrite_list(arena, names, stride->name);
    }
    Verdict verdict = pass_accept(site, result, "made a version for a stride of 1 in %s", names);
    verdict.needs = needs;
    return verdict;
}

const Pass pass_specialize = {
    .name = "specialize",
    .summary = "make a version of an innermost loop for when its variable strides are 1",
    .reach = REACH_INNERMOST,
    .before = "for (i = 0; i < n; i += step)\n    a[i] += b[i];",
    .after = "if (step == 1)\n    for (i = 0; i < n; i++)\n        a[i] += b[i];\n"
             "else /* the loop as it was */",
    .propose = propose,
};
