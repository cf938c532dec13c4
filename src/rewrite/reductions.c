/* Reductions that give the same bits in whatever order the iterations run.
 *
 * Integer reductions give the same result in any order. So does the minimum or maximum of reals,
 * but for three cases that code after the loop repairs: a start that is NaN or ties with the
 * result; a result of zero, whose sign is that of the first zero met; and an infinite result, which
 * clang misses because its partial results start from the largest finite number. */
#include "rewrite/reductions.h"

#include "effects/liveness.h"
#include "lang/language.h"

/* The largest finite number of every real type of four bytes or more lies beyond this. */
static const int64_t LARGE_FINITE = INT64_C(1000000000000000000);

Reductions reductions_find(const Counted *loop)
{
    Reductions reductions = {.loop = loop};
    AccumulatorList all = reduction_find_all(loop->unit, loop->body);
    for (int i = 0; i < all.count; i++)
        if (rewrite_is_plain(loop->unit, loop->body, all.items[i].reduction.symbol))
            VECTOR_PUSH(loop->arena, &reductions.accumulators, all.items[i]);
    return reductions;
}

static const Update *update_at(const Reductions *reductions, const Stmt *stmt)
{
    for (int i = 0; i < reductions->accumulators.count; i++) {
        const Accumulator *accumulator = &reductions->accumulators.items[i];
        for (int k = 0; k < accumulator->updates.count; k++)
            if (accumulator->updates.items[k].stmt == stmt)
                return &accumulator->updates.items[k];
    }
    return NULL;
}

/* Keeps the reads of an update, and drops the variable. */
static const Stmt *drop_update(const Stmt *stmt, void *context)
{
    const Reductions *reductions = context;
    Arena *arena = reductions->loop->arena;
    const Update *update = update_at(reductions, stmt);
    StmtList reads = {0};
    for (int i = 0; update && i < update->terms.count; i++) {
        const Expr *term = update->terms.items[i];
        Stmt *read = build_declare(arena, symbol_fresh(arena, "term", term->type), term);
        read->span = stmt->span;
        VECTOR_PUSH(arena, &reads, read);
    }
    return update ? rewrite_block(arena, &reads) : NULL;
}

const Stmt *reductions_without_updates(Reductions *reductions)
{
    return stmt_map(reductions->loop->arena, reductions->loop->stmt, drop_update, reductions);
}

static bool is_real_call(const Update *update)
{
    return update->is_call && update->terms.count == 1 &&
           update->reduction.symbol->type->kind == TYPE_REAL;
}

/* A call of fmax keeps a loop scalar. A comparison does the same, unless the start is NaN. */
static const Stmt *spell_out_call(const Stmt *stmt, void *context)
{
    Reductions *reductions = context;
    Arena *arena = reductions->loop->arena;
    const Update *update = update_at(reductions, stmt);
    if (!update || !is_real_call(update))
        return NULL;
    const Expr *result = stmt->as.assign.target, *term = update->terms.items[0];
    symbol_list_add(arena, &reductions->numbers, update->reduction.symbol);
    Stmt *test = build_if(arena, build_binary(arena, update->reduction.op, term, result),
                          build_assign(arena, result, term), NULL);
    test->span = stmt->span;
    return test;
}

/* Whether a partial result may overflow where the source's running one does not. A count cannot. */
static bool may_overflow(const Unit *unit, const Accumulator *accumulator)
{
    const Type *type = accumulator->reduction.symbol->type;
    const Operator op = accumulator->reduction.op;
    if (type->kind != TYPE_INTEGER || type->is_unsigned || type->size < type_int.size ||
        (op != OP_ADD && op != OP_MULTIPLY) || unit->rules.signed_overflow_wraps ||
        !unit->language->has_unsigned)
        return false;
    for (int i = 0; i < accumulator->updates.count; i++) {
        const ExprList *terms = &accumulator->updates.items[i].terms;
        int64_t value = 0;
        if (terms->count > 1 || (terms->items[0]->type->kind != TYPE_BOOLEAN &&
                                 !(expr_constant(terms->items[0], &value) && value == 1)))
            return true;
    }
    return false;
}

typedef struct {
    Arena *arena;
    const Symbol *from, *to;
} Wrapping;

/* The chain of operators around the variable takes the type of its replacement. */
static const Expr *wrap_chain(const Wrapping *wrapping, const Expr *expr)
{
    if (!expr_mentions(expr, wrapping->from))
        return expr;
    expr = expr_strip(expr);
    if (expr->kind == EXPR_VARIABLE)
        return build_variable(wrapping->arena, wrapping->to);
    return build_binary(wrapping->arena, expr->as.op, wrap_chain(wrapping, expr->operands.items[0]),
                        wrap_chain(wrapping, expr->operands.items[1]));
}

static const Stmt *wrap_update(const Stmt *stmt, void *context)
{
    const Wrapping *wrapping = context;
    if (stmt->kind != STMT_ASSIGN || expr_variable(stmt->as.assign.target) != wrapping->from)
        return NULL;
    Stmt *update = stmt_copy(wrapping->arena, stmt);
    update->as.assign.target = wrap_chain(wrapping, stmt->as.assign.target);
    update->as.assign.value = wrap_chain(wrapping, stmt->as.assign.value);
    return update;
}

/* Accumulates in an unsigned variable, whose arithmetic wraps around and so ends on the same value.
 */
static const Stmt *wrap_accumulator(Reductions *reductions, Accumulator *accumulator,
                                    const Stmt *body)
{
    Arena *arena = reductions->loop->arena;
    const Symbol *symbol = accumulator->reduction.symbol;
    const Type modular = {.kind = TYPE_INTEGER, .size = symbol->type->size, .is_unsigned = true};
    const Symbol *total = symbol_fresh(
        arena,
        arena_printf(arena, "%s_unsigned", symbol->kind == SYMBOL_GLOBAL ? "total" : symbol->name),
        arena_copy(arena, &modular, sizeof modular));
    const Expr *own = build_variable(arena, symbol);
    VECTOR_PUSH(arena, &reductions->before,
                build_declare(arena, total, build_convert(arena, total->type, own)));
    VECTOR_PUSH(
        arena, &reductions->after,
        build_assign(arena, own, build_convert(arena, symbol->type, build_variable(arena, total))));
    accumulator->reduction.symbol = total;
    return stmt_map(arena, body, wrap_update, &(Wrapping){arena, symbol, total});
}

const Stmt *reductions_body(Reductions *reductions)
{
    const Counted *loop = reductions->loop;
    const Stmt *body = stmt_map(loop->arena, loop->body, spell_out_call, reductions);
    for (int i = 0; i < reductions->accumulators.count; i++)
        if (may_overflow(loop->unit, &reductions->accumulators.items[i]))
            body = wrap_accumulator(reductions, &reductions->accumulators.items[i], body);
    return body;
}

/* Whether running the loop a second time changes nothing but its accumulators. */
static bool is_repeatable(const Reductions *reductions, const Independence *independence)
{
    const Counted *loop = reductions->loop;
    for (int i = 0; i < loop->effects.writes.count; i++) {
        const Symbol *symbol = loop->effects.writes.items[i];
        bool is_own = symbol == loop->counter || stmt_declares(loop->body, symbol) ||
                      (type_is_scalar(symbol->type) &&
                       (symbol_list_has(&independence->privates, symbol) ||
                        !liveness_reads_first(loop->unit, loop->body, symbol)));
        for (int k = 0; k < reductions->accumulators.count; k++)
            is_own |= reductions->accumulators.items[k].reduction.symbol == symbol;
        if (!is_own)
            return false;
    }
    return !loop->effects.written_places.count;
}

static bool repair_extreme(Reductions *reductions, const Accumulator *accumulator)
{
    Arena *arena = reductions->loop->arena;
    const Symbol *symbol = accumulator->reduction.symbol;
    Operator op = accumulator->reduction.op;
    bool is_unsigned = true, keeps_ties = true;
    if (symbol->type->size < (int)sizeof(float))
        return false;
    for (int i = 0; i < accumulator->updates.count; i++) {
        const Update *update = &accumulator->updates.items[i];
        if (!update->is_strict && !is_real_call(update))
            return false;
        is_unsigned &= reduction_is_magnitude(update->terms.items[0]);
        keeps_ties &= update->is_strict;
    }
    const Expr *result = build_variable(arena, symbol);
    const Symbol *start = rewrite_temporary(arena, result, "start");
    const Expr *has_moved = build_binary(arena, op, result, build_variable(arena, start));
    VECTOR_PUSH(arena, &reductions->before, build_declare(arena, start, result));
    const bool is_largest_magnitude = is_unsigned && op == OP_GREATER;
    const Expr *zero = build_integer(arena, 0);
    const Expr *stays = rewrite_negate(arena, has_moved);
    if (is_largest_magnitude)
        stays = build_binary(arena, OP_OR, stays, build_binary(arena, OP_LESS, result, zero));
    VECTOR_PUSH(
        arena, &reductions->after,
        build_if(arena, stays, build_assign(arena, result, build_variable(arena, start)), NULL));
    if (is_largest_magnitude)
        return true;
    const Expr *doubt = build_and(
        arena,
        build_binary(arena, op, build_integer(arena, op == OP_LESS ? LARGE_FINITE : -LARGE_FINITE),
                     result),
        has_moved);
    if (!is_unsigned)
        doubt = build_binary(arena, OP_OR,
                             build_and(arena, build_binary(arena, OP_EQUAL, result, zero),
                                       keeps_ties ? has_moved : NULL),
                             doubt);
    reductions->is_doubtful = reductions->is_doubtful
                                  ? build_binary(arena, OP_OR, reductions->is_doubtful, doubt)
                                  : doubt;
    VECTOR_PUSH(arena, &reductions->restarts,
                build_assign(arena, result, build_variable(arena, start)));
    return true;
}

static const Refusal *refuse_order(const Counted *loop, const Accumulator *accumulator)
{
    return refusal_new(loop->arena, accumulator->updates.items[0].stmt->span, "reassociation",
                       "'%s' would be accumulated in another order, which may change its value; "
                       "--reassociate allows that",
                       accumulator->reduction.symbol->name);
}

const Refusal *reductions_keep_results(Reductions *reductions, const Independence *independence)
{
    const Counted *loop = reductions->loop;
    const Accumulator *real = NULL;
    bool are_extremes = true;
    for (int i = 0; i < reductions->accumulators.count; i++) {
        const Accumulator *accumulator = &reductions->accumulators.items[i];
        are_extremes &= operator_compares(accumulator->reduction.op);
        if (accumulator->reduction.symbol->type->kind != TYPE_REAL)
            continue;
        real = accumulator;
        if (!repair_extreme(reductions, accumulator))
            return refuse_order(loop, accumulator);
    }
    if (!reductions->is_doubtful || !real)
        return NULL;
    if (!are_extremes || !is_repeatable(reductions, independence) ||
        rewrite_copy_obstacle(loop->unit, loop->stmt))
        return refuse_order(loop, real);
    Stmt *again = stmt_copy(loop->arena, loop->stmt);
    again->is_finished = true;
    VECTOR_PUSH(loop->arena, &reductions->restarts, again);
    Stmt *redo = build_if(loop->arena, reductions->is_doubtful,
                          rewrite_block(loop->arena, &reductions->restarts), NULL);
    redo->note = "redo in order if the result is zero or infinite, where the order matters";
    redo->is_finished = true;
    VECTOR_PUSH(loop->arena, &reductions->after, redo);
    return NULL;
}
