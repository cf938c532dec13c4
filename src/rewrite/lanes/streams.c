/* Counting streams, and cutting expressions that have many.
 *
 *     x[i] = a[i] + b[i] + c[i] + d[i];    ->    part = a[i] + b[i];
 *                                                x[i] = part + c[i] + d[i];
 */
#include "rewrite/lanes/streams.h"

#include "il/polynomial.h"

/* Elements this near to each other share their cache lines. */
enum { NEAR = 8 };

typedef struct {
    const Unit *unit;
    const Symbol *counter;
    ExprList streams; /* an element of each */
} Census;

static bool is_same_stream(const Unit *unit, const Expr *a, const Expr *b)
{
    const int rank = a->operands.count - 1;
    if (b->operands.count != a->operands.count ||
        !expr_equal(a->operands.items[0], b->operands.items[0]))
        return false;
    for (int i = 0; i < rank - 1; i++)
        if (!polynomial_same(unit, unit_subscript(unit, a, i), unit_subscript(unit, b, i)))
            return false;
    const Polynomial gap = polynomial_of_difference(unit, unit_subscript(unit, a, rank - 1),
                                                    unit_subscript(unit, b, rank - 1));
    return gap.terms.count == 0 && ABS(gap.constant) < NEAR;
}

static bool add_stream(const Expr *expr, void *context)
{
    Census *census = context;
    if (expr->kind != EXPR_ELEMENT || expr->operands.count < 2 ||
        !expr_mentions(expr, census->counter))
        return true;
    for (int i = 0; i < census->streams.count; i++)
        if (is_same_stream(census->unit, census->streams.items[i], expr))
            return false;
    VECTOR_PUSH(census->unit->arena, &census->streams, expr);
    return false;
}

int streams_count(const Unit *unit, const Symbol *counter, const StmtList *items)
{
    Census census = {.unit = unit, .counter = counter};
    for (int i = 0; i < items->count; i++)
        stmt_walk_exprs(items->items[i], add_stream, &census);
    return census.streams.count;
}

typedef struct {
    LoopBody *body;
    int most;
    StmtList parts; /* of the statement that is being cut */
} Cutter;

static int count_in(const Cutter *cutter, const Expr *expr)
{
    const Site *site = cutter->body->site;
    Census census = {.unit = site->unit, .counter = site->stmt->as.loop.counter};
    expr_walk(expr, add_stream, &census);
    return census.streams.count;
}

/* Where an operation has too many, the operand with more of them becomes a part. */
static const Expr *cut(Cutter *cutter, const Expr *expr)
{
    Arena *arena = cutter->body->site->unit->arena;
    const bool is_operation = expr->kind == EXPR_BINARY && expr->as.op <= OP_DIVIDE;
    if ((!is_operation && expr->kind != EXPR_PAREN) || expr->type->kind != TYPE_REAL)
        return expr;
    const Expr *operands[2] = {0};
    for (int i = 0; i < expr->operands.count; i++)
        operands[i] = cut(cutter, expr->operands.items[i]);
    expr = expr_with_operands(arena, expr, operands);
    if (!is_operation || count_in(cutter, expr) <= cutter->most)
        return expr;
    const int side = count_in(cutter, operands[1]) > count_in(cutter, operands[0]);
    if (count_in(cutter, operands[side]) < 2 || !rewrite_can_hold(operands[side]->type))
        return expr;
    const Symbol *part = body_new_scalar(cutter->body, "part", operands[side]->type);
    VECTOR_PUSH(arena, &cutter->parts, rewrite_set(arena, part, operands[side]));
    operands[side] = build_variable(arena, part);
    return expr_with_operands(arena, expr, operands);
}

static const Stmt *cut_assignment(const Stmt *stmt, void *context)
{
    Cutter *cutter = context;
    const Unit *unit = cutter->body->site->unit;
    if (stmt->kind != STMT_ASSIGN)
        return stmt->kind == STMT_BLOCK ? NULL : stmt;
    if (!rewrite_is_simple(unit, stmt))
        return stmt;
    cutter->parts = (StmtList){0};
    const Stmt *rest = stmt_with_expr(unit->arena, stmt, 1, cut(cutter, stmt->as.assign.value));
    if (rest == stmt)
        return stmt;
    VECTOR_PUSH(unit->arena, &cutter->parts, rest);
    return rewrite_block(unit->arena, &cutter->parts);
}

void streams_cut(LoopBody *body, int most)
{
    body->stmt = stmt_map(body->site->unit->arena, body->stmt, cut_assignment,
                          &(Cutter){.body = body, .most = most});
}
