/* Three-address form: each operation on the right of an assignment in a loop gets a statement of
 * its own. Subscripts, and what is evaluated only under a condition, stay as they are. */
#include "rewrite/rewrite.h"

typedef struct {
    Arena *arena;
    StmtList items;
} Lowering;

static bool is_operation(const Expr *expr)
{
    bool computes = expr->kind == EXPR_CALL ||
                    (expr->kind == EXPR_BINARY && expr->as.op < OP_LESS) ||
                    (expr->kind == EXPR_UNARY && expr->as.op == OP_NEGATE);
    return computes && rewrite_can_hold(expr->type);
}

static const Expr *name_value(Lowering *lowering, const Expr *expr);

static const Expr *name_operands(Lowering *lowering, const Expr *expr)
{
    if (!is_operation(expr) && expr->kind != EXPR_PAREN && expr->kind != EXPR_CONVERT)
        return expr;
    const Expr **operands = ARENA_ARRAY(lowering->arena, const Expr *, expr->operands.count);
    for (int i = 0; i < expr->operands.count; i++)
        operands[i] = name_value(lowering, expr->operands.items[i]);
    return expr_with_operands(lowering->arena, expr, operands);
}

static const Expr *name_value(Lowering *lowering, const Expr *expr)
{
    int64_t constant = 0;
    if (expr_current_value(expr, &constant))
        return expr;
    const Expr *value = name_operands(lowering, expr);
    if (value != expr && value->kind == EXPR_PAREN && expr_variable(value))
        return value->operands.items[0];
    if (!is_operation(value))
        return value;
    const Symbol *scalar = symbol_fresh(lowering->arena, "t", value->type);
    VECTOR_PUSH(lowering->arena, &lowering->items, build_declare(lowering->arena, scalar, value));
    return build_variable(lowering->arena, scalar);
}

static const Stmt *lower(const Stmt *stmt, void *context)
{
    const Unit *unit = context;
    if (stmt->kind == STMT_WHILE)
        return stmt;
    if (stmt->kind != STMT_ASSIGN || !rewrite_is_simple(unit, stmt))
        return NULL;
    Lowering lowering = {.arena = unit->arena};
    const Expr *value = stmt->as.assign.op == OP_NONE
                            ? name_operands(&lowering, stmt->as.assign.value)
                            : name_value(&lowering, stmt->as.assign.value);
    if (!lowering.items.count)
        return stmt;
    VECTOR_PUSH(unit->arena, &lowering.items, stmt_with_expr(unit->arena, stmt, 1, value));
    return build_sequence(unit->arena, lowering.items.items, lowering.items.count);
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)context;
    (void)args;
    const Stmt *body = site->stmt->as.loop.body;
    const Refusal *refusal = rewrite_obstacle(site->unit, body);
    if (refusal)
        return (Verdict){.refusal = refusal};
    const Stmt *lowered = stmt_map(site->unit->arena, body, lower, site->unit);
    if (lowered == body)
        return rewrite_nothing_to_do(site, "has no assignment with several operations");
    StmtList items = stmt_items(site->unit->arena, lowered);
    return pass_accept(site, rewrite_with_body(site->unit->arena, site->stmt, &items),
                       "gave each operation a statement");
}

const Pass pass_three_address = {
    .name = "three-address",
    .summary = "give each operation in a loop an assignment of its own",
    .reach = REACH_OUTERMOST,
    .before = "a[i] = b[i] * c[i] + d[i];",
    .after = "double t = b[i] * c[i];\na[i] = t + d[i];",
    .propose = propose,
};
