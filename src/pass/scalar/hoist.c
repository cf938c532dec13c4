/* Invariant hoisting: arithmetic that gives the same value in every iteration is done once, before
 * the loop. What may trap or overflow moves only if every iteration computed it. */
#include "rewrite/counted.h"

typedef struct {
    const Counted *loop;
    ExprList values, scalars;
    StmtList items;
    bool needs_iteration;
    const char *names;
} Hoisting;

/* Integer sums and products are left to the compiler, so that subscripts and bounds stay affine. */
static bool is_costly(const Expr *expr)
{
    if (expr->kind == EXPR_CALL)
        return true;
    if (expr->kind != EXPR_BINARY || expr->as.op > OP_POWER)
        return false;
    return expr->type->kind != TYPE_INTEGER || expr->as.op >= OP_DIVIDE;
}

static const Expr *hoist(const Expr *expr, void *context)
{
    Hoisting *hoisting = context;
    const Counted *loop = hoisting->loop;
    int64_t constant = 0;
    if (rewrite_is_access(expr) || expr->kind == EXPR_OPAQUE || expr_current_value(expr, &constant))
        return expr;
    if (!is_costly(expr) || !rewrite_can_hold(expr->type) || !counted_is_invariant(loop, expr))
        return NULL;
    for (int i = 0; i < hoisting->values.count; i++)
        if (expr_equal(hoisting->values.items[i], expr))
            return hoisting->scalars.items[i];
    bool is_harmless = can_speculate(loop->unit, expr);
    if (!is_harmless && !rewrite_always_evaluates(loop->body, expr))
        return NULL;
    const Symbol *scalar = symbol_fresh(loop->arena, "invariant", expr->type);
    const Expr *value = build_variable(loop->arena, scalar);
    hoisting->needs_iteration |= !is_harmless;
    VECTOR_PUSH(loop->arena, &hoisting->values, expr);
    VECTOR_PUSH(loop->arena, &hoisting->scalars, value);
    VECTOR_PUSH(loop->arena, &hoisting->items, build_declare(loop->arena, scalar, expr));
    hoisting->names = rewrite_list(loop->arena, hoisting->names, expr_describe(loop->arena, expr));
    return value;
}

static const Stmt *hoist_from_assignment(const Stmt *stmt, void *context)
{
    const Hoisting *hoisting = context;
    if (stmt->kind == STMT_DECLARE && !rewrite_defined(stmt))
        return stmt;
    return stmt->kind == STMT_ASSIGN || stmt->kind == STMT_DECLARE
               ? stmt_map_exprs(hoisting->loop->arena, stmt, hoist, context)
               : NULL;
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)args;
    Counted loop = counted_loop(context, site, COUNTED_ONLY);
    const Refusal *refusal =
        loop.refusal ? loop.refusal : rewrite_motion_obstacle(site->unit, loop.body);
    if (refusal)
        return (Verdict){.refusal = refusal};
    Hoisting hoisting = {.loop = &loop};
    const Stmt *rest = stmt_map(loop.arena, site->stmt, hoist_from_assignment, &hoisting);
    if (!hoisting.names)
        return rewrite_nothing_to_do(site, "has no loop-invariant arithmetic to hoist");
    VECTOR_PUSH(loop.arena, &hoisting.items, rest);
    const Stmt *result = rewrite_block(loop.arena, &hoisting.items);
    return pass_accept(site, hoisting.needs_iteration ? counted_if_runs(&loop, result) : result,
                       "hoisted %s", hoisting.names);
}

const Pass pass_hoist = {
    .name = "hoist",
    .summary = "compute loop-invariant arithmetic once, before the loop",
    .reach = REACH_EVERY_LOOP,
    .before = "for (i = 0; i < n; i++)\n    a[i] = b[i] * sqrt(x);",
    .after = "if (n > 0) {\n    double invariant = sqrt(x);\n    for (i = 0; i < n; i++)\n"
             "        a[i] = b[i] * invariant;\n}",
    .propose = propose,
};
