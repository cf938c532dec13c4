/* Rerolling undoes unrolling by hand: if a body is several copies of the same statements, each for
 * the next value of the counter, one copy with a smaller step does the same in the same order. */
#include "il/polynomial.h"
#include "rewrite/counted.h"

static bool same_assignment(const Unit *unit, const Stmt *a, const Stmt *b)
{
    return a->kind == STMT_ASSIGN && b->kind == STMT_ASSIGN && a->as.assign.op == b->as.assign.op &&
           polynomial_same(unit, a->as.assign.target, b->as.assign.target) &&
           polynomial_same(unit, a->as.assign.value, b->as.assign.value);
}

static bool repeats(const Counted *loop, const StmtList *items, int copies)
{
    int length = items->count / copies;
    const Expr *counter = build_variable(loop->arena, loop->counter);
    for (int i = length; i < items->count; i++) {
        const Expr *value = build_offset(loop->arena, counter, i / length * (loop->step / copies));
        const Stmt *expected =
            rewrite_substitute(loop->arena, items->items[i % length], loop->counter, value);
        if (!same_assignment(loop->unit, expected, items->items[i]))
            return false;
    }
    return true;
}

/* Adds the statements that s = s + a + b stands for, s = s + a and s = s + b. */
static void add_steps(Arena *arena, StmtList *items, const Stmt *stmt, const Expr *sum)
{
    const Expr *target = stmt->as.assign.target, *left = sum->operands.items[0];
    if (!expr_variable(left))
        add_steps(arena, items, stmt, left);
    Stmt *step = build_assign(arena, target,
                              build_binary(arena, sum->as.op, target, sum->operands.items[1]));
    step->span = stmt->span;
    VECTOR_PUSH(arena, items, step);
}

static bool is_running_sum(const Unit *unit, const Symbol *symbol, const Expr *sum)
{
    if (sum->kind != EXPR_BINARY || sum->as.op != OP_ADD || !type_equal(sum->type, symbol->type))
        return false;
    Effects term = effects_of_expr(unit, sum->operands.items[1]);
    return !effects_may_read(unit, &term, symbol) &&
           (expr_variable(sum->operands.items[0]) == symbol ||
            is_running_sum(unit, symbol, sum->operands.items[0]));
}

static StmtList statements_of(const Counted *loop)
{
    StmtList items = stmt_items(loop->arena, loop->body), steps = {0};
    const Stmt *only = items.count == 1 ? items.items[0] : NULL;
    if (!only || only->kind != STMT_ASSIGN || only->as.assign.op != OP_NONE ||
        !rewrite_defined(only) || !rewrite_is_simple(loop->unit, only) ||
        !is_running_sum(loop->unit, rewrite_defined(only), only->as.assign.value))
        return items;
    add_steps(loop->arena, &steps, only, only->as.assign.value);
    return steps;
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)args;
    Counted loop = counted_loop(context, site, COUNTED_TO_RESHAPE);
    if (loop.refusal)
        return (Verdict){.refusal = loop.refusal};
    StmtList items = statements_of(&loop);
    for (int copies = items.count; copies > 1; copies--) {
        if (items.count % copies || loop.step % copies || !repeats(&loop, &items, copies))
            continue;
        items.count /= copies;
        const Stmt *part = counted_part(&loop, NULL, counted_value(&loop, counted_trips(&loop)));
        Stmt *rolled = rewrite_with_body(loop.arena, part, &items);
        rolled->as.loop.step = build_integer(loop.arena, loop.step / copies);
        return pass_accept(site, counted_if_runs(&loop, rolled), "rerolled %d copies in %s", copies,
                           loop.counter->name);
    }
    return rewrite_nothing_to_do(site, "does not repeat its statements");
}

const Pass pass_reroll = {
    .name = "reroll",
    .summary = "undo unrolling that was done by hand",
    .reach = REACH_INNERMOST,
    .before = "for (i = 0; i < 100; i += 2) {\n    a[i] += b[i];\n    a[i + 1] += b[i + 1];\n}",
    .after = "for (i = 0; i < 100; i++)\n    a[i] += b[i];",
    .propose = propose,
};
