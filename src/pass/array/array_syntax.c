/* Writes a rectangular nest of assignments as assignments to sections. Those finish one statement
 * for all elements before they start the next, which is the same if the iterations are independent.
 */
#include "lang/language.h"
#include "model/dependence.h"
#include "rewrite/counted.h"

enum { DEEPEST = 7 };

typedef struct {
    Arena *arena;
    Counted loops[DEEPEST];
    int depth;
    int order[DEEPEST]; /* the loop for each dimension of the statement's target */
    bool knows_order;
    bool may_trap; /* something would be evaluated though the loops do not run */
    const Expr *obstacle;
    Guard needs;
} Nesting;

/* How many counters the expression mentions, and the loop of the last. */
static int count_counters(const Nesting *nesting, const Expr *expr, int *loop)
{
    int count = 0;
    for (int i = 0; i < nesting->depth; i++)
        if (expr_mentions(expr, nesting->loops[i].counter)) {
            *loop = i;
            count++;
        }
    return count;
}

/* The counter's literal coefficient, or 0 if the subscript is not linear in it. */
static int64_t stride_of(const Expr *subscript, const Symbol *counter)
{
    subscript = expr_strip(subscript);
    if (subscript->kind != EXPR_BINARY)
        return expr_variable(subscript) == counter;
    const Expr *const *operands = subscript->operands.items;
    int side = expr_mentions(operands[1], counter);
    int64_t factor = subscript->as.op == OP_SUBTRACT && side ? -1 : 1;
    bool is_linear = subscript->as.op == OP_ADD || subscript->as.op == OP_SUBTRACT ||
                     (subscript->as.op == OP_MULTIPLY && expr_constant(operands[!side], &factor) &&
                      ABS(factor) < INT16_MAX);
    int64_t inner = is_linear && !expr_mentions(operands[!side], counter)
                        ? stride_of(operands[side], counter)
                        : 0;
    return ABS(inner) < INT16_MAX ? factor * inner : 0;
}

static const Expr *range_of(const Counted *loop, const Expr *subscript)
{
    Arena *arena = loop->arena;
    int64_t step = 0;
    if (__builtin_mul_overflow(stride_of(subscript, loop->counter), loop->step, &step) || !step)
        return NULL;
    const Expr *last = loop->is_inclusive
                           ? loop->limit
                           : build_offset(arena, loop->limit, loop->step > 0 ? -1 : 1);
    const Expr *parts[] = {rewrite_substitute_expr(arena, subscript, loop->counter, loop->first),
                           rewrite_substitute_expr(arena, subscript, loop->counter, last),
                           step == 1 ? build_expr(arena, EXPR_ABSENT, &type_void, NULL, 0)
                                     : build_integer(arena, step)};
    return build_expr(arena, EXPR_RANGE, type_array(arena, &type_int, &(Dimension){0}, 1), parts,
                      3);
}

/* Each counter must have a subscript of its own, in the same order as in the target. */
static bool make_ranges(Nesting *nesting, Expr *section)
{
    int rank = 0, loop = 0;
    unsigned seen = 0;
    for (int i = 1; i < section->operands.count; i++) {
        const Expr **subscript = &section->operands.items[i];
        int count = count_counters(nesting, *subscript, &loop);
        nesting->may_trap |= count == 0 || !can_speculate(nesting->loops[0].unit, *subscript);
        if (count == 0)
            continue;
        if (count > 1 || (seen & (1U << loop)) ||
            (nesting->knows_order && nesting->order[rank] != loop) ||
            !(*subscript = range_of(&nesting->loops[loop], *subscript)))
            return false;
        seen |= 1U << loop;
        nesting->order[rank++] = loop;
    }
    nesting->knows_order = true;
    return rank == nesting->depth && !count_counters(nesting, section->operands.items[0], &loop);
}

static const Expr *widen(Nesting *nesting, const Expr *expr)
{
    Arena *arena = nesting->arena;
    if (!count_counters(nesting, expr, &(int){0})) {
        nesting->may_trap |= !can_speculate(nesting->loops[0].unit, expr);
        nesting->obstacle = expr->type->rank ? expr : nesting->obstacle;
        return expr;
    }
    if (expr->kind == EXPR_MACRO)
        return widen(nesting, expr->operands.items[0]);
    bool is_call = expr->kind == EXPR_CALL && language_is_elemental(nesting->loops[0].unit, expr);
    bool is_operator =
        expr->kind == EXPR_UNARY || expr->kind == EXPR_BINARY || expr->kind == EXPR_PAREN;
    if (!type_is_arithmetic(expr->type) ||
        (!is_call && !is_operator && expr->kind != EXPR_ELEMENT)) {
        nesting->obstacle = expr;
        return expr;
    }
    const Type *type = type_array(arena, expr->type, (Dimension[DEEPEST]){{0}}, nesting->depth);
    Expr *wide = build_expr(arena, expr->kind, type, expr->operands.items, expr->operands.count);
    wide->as = expr->as;
    wide->span = expr->span;
    if (expr->kind == EXPR_ELEMENT && !make_ranges(nesting, wide))
        nesting->obstacle = expr;
    for (int i = is_call; expr->kind != EXPR_ELEMENT && i < expr->operands.count; i++)
        wide->operands.items[i] = widen(nesting, expr->operands.items[i]);
    return wide;
}

static const Refusal *add_loop(const PassContext *context, const Site *site, Nesting *nesting)
{
    Counted loop = counted_loop(context, site, COUNTED_TO_RESHAPE);
    if (loop.refusal)
        return loop.refusal;
    Independence independence = dependence_of_iterations(context->analysis, site);
    if (independence.refusal)
        return independence.refusal;
    const Counted *outermost = nesting->depth ? &nesting->loops[0] : &loop;
    if (nesting->depth == DEEPEST || (nesting->depth && (loop.is_live || outermost->is_live)) ||
        !counted_is_invariant(outermost, loop.first) ||
        !counted_is_invariant(outermost, loop.limit))
        return refusal_new(loop.arena, site->stmt->span, "not-rectangular",
                           "the bounds of '%s' change in the nest, or a counter is read after it",
                           loop.counter->name);
    for (int i = 0; i < independence.needs.conditions.count; i++) {
        const Expr *condition = independence.needs.conditions.items[i];
        if (!counted_is_invariant(outermost, condition))
            return refusal_new(loop.arena, site->stmt->span, "not-rectangular",
                               "the loop over '%s' needs a check of its own", loop.counter->name);
        VECTOR_PUSH(loop.arena, &nesting->needs.conditions, condition);
    }
    nesting->loops[nesting->depth++] = loop;
    return NULL;
}

static const Stmt *where_loops_run(const Nesting *nesting, const Stmt *stmt)
{
    const Counted *outermost = &nesting->loops[0];
    if (outermost->is_live)
        return counted_if_runs(outermost,
                               REWRITE_BLOCK(nesting->arena, stmt, counted_finish(outermost)));
    const Expr *runs = NULL;
    for (int i = 0; i < nesting->depth && (nesting->may_trap || nesting->depth > 1); i++)
        runs = build_and(nesting->arena, runs, counted_runs(&nesting->loops[i]));
    return runs ? build_if(nesting->arena, runs, stmt, NULL) : stmt;
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)args;
    Arena *arena = site->unit->arena;
    Nesting nesting = {.arena = arena};
    if (!site->unit->rules.has_array_syntax)
        return rewrite_not_applicable(site);
    const Stmt *body = site->stmt;
    do {
        Site *loop = ARENA_NEW(arena, Site);
        *loop = site_find(site, stmt_unwrap(body));
        const Refusal *refusal = add_loop(context, loop, &nesting);
        if (refusal)
            return (Verdict){.refusal = refusal};
        body = loop->stmt->as.loop.body;
    } while (stmt_unwrap(body)->kind == STMT_LOOP);
    StmtList items = stmt_items(arena, body);
    for (int i = 0; i < items.count; i++) {
        const Stmt *item = items.items[i];
        if (item->kind != STMT_ASSIGN ||
            !count_counters(&nesting, item->as.assign.target, &(int){0}))
            return pass_refuse(site, item->span, "not-elemental",
                               "this is not an assignment to the loop's own element of an array");
        nesting.knows_order = false;
        item = stmt_with_expr(arena, item, 0, widen(&nesting, item->as.assign.target));
        items.items[i] = stmt_with_expr(arena, item, 1, widen(&nesting, item->as.assign.value));
        if (nesting.obstacle)
            return pass_refuse(site, nesting.obstacle->span, "not-elemental",
                               "'%s' cannot be written as a section of the target's shape",
                               expr_describe(arena, nesting.obstacle));
    }
    if (items.count == 0)
        return rewrite_not_applicable(site);
    Verdict verdict = pass_accept(
        site,
        where_loops_run(&nesting, items.count == 1 ? items.items[0] : rewrite_block(arena, &items)),
        "wrote the loop over %s as array assignments", site->stmt->as.loop.counter->name);
    verdict.needs = nesting.needs;
    return verdict;
}

const Pass pass_array_syntax = {
    .name = "array-syntax",
    .summary = "write a Fortran nest of independent assignments as assignments to sections",
    .reach = REACH_OUTERMOST,
    .before = "do i = 1, n\n    a(i) = b(i+1) + s\nend do",
    .after = "a(1:n) = b(2:n+1) + s",
    .propose = propose,
};
