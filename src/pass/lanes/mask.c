/* Real arithmetic under a branch keeps gcc from vectorizing a loop unless the machine can mask it,
 * because it might raise an exception in the idle lanes. This pass moves it out, strip by strip:
 * one loop gathers the operands under the same branches, with zeroes for idle lanes; the next
 * computes; the last is the old loop, taking the results. No element is touched that was not
 * before. It is legal if the iterations are independent and an iteration does not itself store the
 * operands. */
#include "model/dependence.h"
#include "rewrite/counted.h"
#include "rewrite/values.h"

enum { SIZE };
enum { MOST_BUFFERS = 24 };

typedef struct {
    const Counted *loop;
    const Expr *size, *lane;
    StmtList buffers;
    StmtList zeroes, saves; /* around the branches that gather */
    StmtList computes;
    const Stmt *obstacle;
} Masking;

/* One way through the branches. */
typedef struct {
    StmtList passed; /* the statements that have run */
    ExprList operands, elements;
    StmtList gathers;
    bool is_conditional;
} Way;

static const Expr *new_buffer(Masking *masking, const char *name, const Type *type)
{
    const Counted *loop = masking->loop;
    const Symbol *buffer = build_array(loop->unit, name, type, &masking->size, 1);
    VECTOR_PUSH(loop->arena, &masking->buffers, build_declare(loop->arena, buffer, NULL));
    return build_element(loop->unit, build_variable(loop->arena, buffer), &masking->lane, 1);
}

static const Expr *gather(Masking *masking, Way *way, const Expr *operand)
{
    Arena *arena = masking->loop->arena;
    for (int i = 0; i < way->operands.count; i++)
        if (expr_equal(way->operands.items[i], operand))
            return way->elements.items[i];
    const Symbol *scalar = rewrite_temporary(arena, operand, "lane");
    const Expr *element =
        new_buffer(masking, arena_printf(arena, "%ss", scalar->name), operand->type);
    VECTOR_PUSH(arena, &masking->zeroes, build_declare(arena, scalar, build_integer(arena, 0)));
    VECTOR_PUSH(arena, &way->gathers, rewrite_set(arena, scalar, operand));
    VECTOR_PUSH(arena, &masking->saves,
                build_assign(arena, element, build_variable(arena, scalar)));
    VECTOR_PUSH(arena, &way->operands, operand);
    VECTOR_PUSH(arena, &way->elements, element);
    return element;
}

/* Operations that zeroes pass through without an exception. */
static bool is_arithmetic(const Expr *expr)
{
    return expr->type->kind == TYPE_REAL && expr->kind == EXPR_BINARY && expr->as.op <= OP_MULTIPLY;
}

static const Expr *from_buffers(Masking *masking, Way *way, const Expr *expr)
{
    const Counted *loop = masking->loop;
    if (counted_is_invariant(loop, expr) && can_speculate(loop->unit, expr) &&
        rewrite_size(expr_strip(expr)) <= 2)
        return expr;
    if (!is_arithmetic(expr) && expr->kind != EXPR_PAREN)
        return gather(masking, way, expr);
    const Expr *operands[2] = {0};
    for (int i = 0; i < expr->operands.count; i++)
        operands[i] = from_buffers(masking, way, expr->operands.items[i]);
    return expr_with_operands(loop->arena, expr, operands);
}

static const Stmt *mask_assignment(Masking *masking, Way *way, const Stmt *stmt)
{
    const Counted *loop = masking->loop;
    const Expr *value = stmt_expr_count(stmt) ? rewrite_stored(loop->arena, stmt) : NULL;
    if (!way->is_conditional || !value || !is_arithmetic(expr_strip(value)))
        return stmt;
    const Expr *early = values_rewind(loop->unit, &way->passed, expr_strip(value));
    if (!early || rewrite_uses_local(loop->body, early)) {
        masking->obstacle = stmt;
        return stmt;
    }
    early = from_buffers(masking, way, early);
    const Expr *result = new_buffer(masking, "results", value->type);
    VECTOR_PUSH(loop->arena, &masking->computes, build_assign(loop->arena, result, early));
    Stmt *taker = (Stmt *)stmt_with_expr(loop->arena, stmt, stmt_expr_count(stmt) - 1, result);
    if (taker->kind == STMT_ASSIGN)
        taker->as.assign.op = OP_NONE;
    return taker;
}

static const Stmt *mask(Masking *masking, Way *way, const Stmt *stmt);

static const Stmt *mask_branch(Masking *masking, Way *way, const Stmt *stmt)
{
    const Counted *loop = masking->loop;
    Arena *arena = loop->arena;
    const Expr *condition = stmt->as.branch.condition;
    const Stmt *gathers[2] = {0};
    for (int i = 0, count = stmt_child_count(stmt); i < count; i++) {
        Way inner = {.passed = rewrite_slice(&way->passed, 0, way->passed.count),
                     .is_conditional = true};
        stmt = stmt_with_child(arena, stmt, i, mask(masking, &inner, stmt_child(stmt, i)));
        gathers[i] = inner.gathers.count ? rewrite_block(arena, &inner.gathers) : NULL;
    }
    if (!gathers[0] && !gathers[1])
        return stmt;
    const Expr *early = effects_expr_is_pure(loop->unit, condition)
                            ? values_rewind(loop->unit, &way->passed, condition)
                            : NULL;
    if (!early || rewrite_uses_local(loop->body, early))
        masking->obstacle = stmt;
    else
        VECTOR_PUSH(arena, &way->gathers,
                    gathers[0] ? build_if(arena, early, gathers[0], gathers[1])
                               : build_if(arena, rewrite_negate(arena, early), gathers[1], NULL));
    return stmt;
}

static const Stmt *mask(Masking *masking, Way *way, const Stmt *stmt)
{
    Arena *arena = masking->loop->arena;
    const Stmt *result = stmt;
    if (stmt->kind == STMT_BLOCK) {
        for (int i = 0, count = stmt_child_count(stmt); i < count; i++)
            result = stmt_with_child(arena, result, i, mask(masking, way, stmt_child(stmt, i)));
        return result;
    }
    if (stmt->kind == STMT_IF &&
        effects_expr_is_pure(masking->loop->unit, stmt->as.branch.condition))
        result = mask_branch(masking, way, stmt);
    else if (rewrite_is_simple(masking->loop->unit, stmt))
        result = mask_assignment(masking, way, stmt);
    else
        masking->obstacle = stmt;
    VECTOR_PUSH(arena, &way->passed, stmt);
    return result;
}

static Stmt *vector_loop(const Counted *strip, const StmtList *items)
{
    Stmt *loop = rewrite_with_body(strip->arena, strip->stmt, items);
    loop->as.loop.mode = RUN_SIMD;
    return loop;
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    Counted loop = counted_loop(context, site, COUNTED_TO_RESHAPE | COUNTED_BY_MODEL);
    if (loop.refusal)
        return (Verdict){.refusal = loop.refusal};
    if (loop.step != 1)
        return pass_refuse(site, site->stmt->span, "not-normal", "'%s' must have a step of 1",
                           loop.counter->name);
    Arena *arena = loop.arena;
    const Expr *counter = build_variable(arena, loop.counter);
    const Symbol *first = rewrite_temporary(arena, counter, "first");
    Masking masking = {&loop, build_integer(arena, args->values[SIZE].integers[0]),
                       .lane = build_difference(arena, counter, build_variable(arena, first))};
    Way way = {0};
    StmtList body = stmt_items(arena, mask(&masking, &way, loop.body));
    if (!masking.computes.count)
        return rewrite_nothing_to_do(site, "has no real arithmetic under a branch that can move");
    if (masking.obstacle || masking.buffers.count > MOST_BUFFERS)
        return pass_refuse(site, (masking.obstacle ? masking.obstacle : site->stmt)->span,
                           "dependence", "the operands here cannot all be gathered in advance");
    Independence independence = dependence_of_iterations(context->analysis, site);
    const Refusal *refusal =
        independence.refusal ? independence.refusal : counted_leak(&loop, &independence.privates);
    if (refusal)
        return (Verdict){.refusal = refusal};

    Strips strips = counted_strips(&loop, args->values[SIZE].integers[0]);
    Counted strip = counted_narrow(&loop, build_variable(arena, first), strips.end);
    rewrite_append(arena, &masking.zeroes, &way.gathers);
    rewrite_append(arena, &masking.zeroes, &masking.saves);
    Stmt *taker = vector_loop(&strip, &body);
    taker->as.loop.privates = independence.privates;
    StmtList *items = &masking.buffers;
    VECTOR_PUSH(arena, items, build_declare(arena, first, strips.first));
    VECTOR_PUSH(arena, items, vector_loop(&strip, &masking.zeroes));
    VECTOR_PUSH(arena, items, vector_loop(&strip, &masking.computes));
    VECTOR_PUSH(arena, items, taker);
    strips.outer->as.loop.body = rewrite_block(arena, items);
    Verdict verdict = pass_accept(
        site, counted_if_runs(&loop, REWRITE_BLOCK(arena, strips.outer, counted_finish(&loop))),
        "moved the arithmetic of %s out of its branches", loop.counter->name);
    verdict.needs = independence.needs;
    return verdict;
}

const Pass pass_mask = {
    .name = "mask",
    .summary = "vectorize real arithmetic under a branch, for machines that cannot mask it",
    .reach = REACH_INNERMOST,
    .parameters = {{"size", ARGUMENT_INTEGER, "128", 1, 256, NULL, "iterations in a strip"}},
    .before = "for (i = 0; i < n; i++)\n    if (b[i] > 0)\n        a[i] = b[i] * b[i];",
    .after = "/* for each strip, with omp simd on each loop */\nfor (i = first; i < end; i++)\n"
             "    b_lanes[i - first] = b[i] > 0 ? b[i] : 0;\nfor (i = first; i < end; i++)\n"
             "    results[i - first] = b_lanes[i - first] * b_lanes[i - first];\n"
             "for (i = first; i < end; i++)\n    if (b[i] > 0)\n        a[i] = results[i - first];",
    .propose = propose,
};
