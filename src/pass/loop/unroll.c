/* Unrolling. Iterations run in their old order, so it is always legal. The main loop ends at a
 * value that the counter reaches anyway, so its bound cannot overflow. */
#include "rewrite/counted.h"

enum { FACTOR, FULL };

/* Bounds that are constant only through the user's macros become conditions of a guard. */
static const Expr *pin(Arena *arena, const Expr *bound, Guard *needs)
{
    int64_t value = 0;
    if (expr_constant(bound, &value) || !expr_current_value(bound, &value))
        return bound;
    const Expr *literal = build_integer(arena, value);
    const Expr *holds = build_binary(arena, OP_EQUAL, bound, literal);
    VECTOR_PUSH(arena, &needs->conditions, holds);
    return literal;
}

static Verdict unroll_fully(const Counted *loop, int64_t trips)
{
    Arena *arena = loop->arena;
    StmtList items = {0};
    for (int64_t i = 0; i < trips; i++) {
        const Stmt *copy = counted_instance(loop, counted_value(loop, build_integer(arena, i)));
        VECTOR_PUSH(arena, &items, copy);
    }
    VECTOR_PUSH(arena, &items, counted_finish(loop));
    return pass_accept(loop->site, rewrite_block(arena, &items), "unrolled %s fully",
                       loop->counter->name);
}

static const Stmt *main_loop(const Counted *loop, const Expr *end, int64_t factor)
{
    Arena *arena = loop->arena;
    const Expr *counter = build_variable(arena, loop->counter);
    StmtList copies = {0};
    for (int64_t i = 0; i < factor; i++) {
        const Stmt *copy = counted_instance(loop, build_offset(arena, counter, i * loop->step));
        VECTOR_PUSH(arena, &copies, copy);
    }
    Stmt *unrolled = rewrite_with_body(arena, counted_part(loop, NULL, end), &copies);
    unrolled->as.loop.step = build_integer(arena, factor * loop->step);
    return unrolled;
}

static Verdict unroll_by(const Counted *loop, int64_t factor)
{
    Arena *arena = loop->arena;
    int64_t count = 0;
    bool is_constant = counted_constant_trips(loop, &count);
    const Expr *trips = counted_trips(loop), *size = build_integer(arena, factor);
    const Expr *whole =
        is_constant ? build_integer(arena, count / factor * factor)
                    : build_product(arena, build_binary(arena, OP_DIVIDE, trips, size), size);
    const Expr *end = counted_value(loop, whole);
    const Stmt *rest = is_constant && count % factor == 0 ? NULL : counted_part(loop, end, NULL);
    const Stmt *both = REWRITE_BLOCK(arena, main_loop(loop, end, factor), rest);
    /* A negative count rounds toward zero, which leaves both loops empty. */
    bool is_self_guarding = trips == loop->stmt->as.loop.limit && !loop->is_live &&
                            type_equal(trips->type, loop->counter->type);
    return pass_accept(loop->site, is_self_guarding ? both : counted_if_runs(loop, both),
                       "unrolled %s by %d", loop->counter->name, (int)factor);
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    Counted loop = counted_loop(context, site, COUNTED_TO_COPY);
    if (loop.refusal)
        return (Verdict){.refusal = loop.refusal};
    int64_t factor = args->values[FACTOR].integers[0], trips = 0;
    Guard needs = {0};
    Counted pinned = loop;
    pinned.first = pin(loop.arena, loop.first, &needs);
    pinned.limit = pin(loop.arena, loop.limit, &needs);
    if (counted_constant_trips(&pinned, &trips) && trips > 0 &&
        trips <= MAX(factor, args->values[FULL].integers[0])) {
        Verdict verdict = unroll_fully(&pinned, trips);
        verdict.needs = needs;
        return verdict;
    }
    if (factor == 1)
        return pass_refuse(site, site->stmt->span, "nothing-to-do",
                           "a factor of 1 changes nothing");
    return unroll_by(&loop, factor);
}

const Pass pass_unroll = {
    .name = "unroll",
    .summary = "repeat an innermost loop's body, with a second loop for the remainder",
    .reach = REACH_INNERMOST,
    .parameters = {{"factor", ARGUMENT_INTEGER, "4", 1, 64, NULL, "copies of the body"},
                   {"full", ARGUMENT_INTEGER, "4", 0, 256, NULL,
                    "remove a loop of at most this many iterations altogether"}},
    .before = "for (i = 0; i < n; i++)\n    a[i] = b[i];",
    .after = "for (i = 0; i < n / 2 * 2; i += 2) {\n    a[i] = b[i];\n    a[i + 1] = b[i + 1];\n}\n"
             "for (i = n / 2 * 2; i < n; i++)\n    a[i] = b[i];",
    .propose = propose,
};
