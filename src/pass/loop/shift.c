/* Moves a loop's range by a constant, and the counter's uses back by as much, so that the same work
 * is done in the same order. That lines loops up for fusion. A guard keeps the range in its type.
 */
#include "rewrite/counted.h"

enum { BY };

static void require_no_overflow(const Counted *loop, Guard *needs, const Expr *bound, int64_t by)
{
    const Type *type = loop->counter->type;
    int64_t top = type->size < type_long.size ? INT32_MAX : INT64_MAX, value = 0;
    int64_t margin = ABS(by) + ABS(loop->step);
    int64_t edge = by > 0              ? top - margin
                   : type->is_unsigned ? -by - MIN(loop->step, 0)
                                       : margin - top;
    if (expr_constant(bound, &value) && (by > 0 ? value <= edge : value >= edge))
        return;
    const Expr *condition = build_binary(loop->arena, by > 0 ? OP_LESS_EQUAL : OP_GREATER_EQUAL,
                                         bound, build_integer(loop->arena, edge));
    VECTOR_PUSH(loop->arena, &needs->conditions, condition);
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    Counted loop = counted_loop(context, site, COUNTED_TO_COPY);
    if (loop.refusal)
        return (Verdict){.refusal = loop.refusal};
    Arena *arena = loop.arena;
    int64_t by = args->values[BY].integers[0];
    if (by == 0)
        return rewrite_nothing_to_do(site, "is not shifted, as the offset is 0");
    if (!type_equal(type_common(loop.counter->type, loop.limit->type), loop.counter->type))
        return pass_refuse(site, site->stmt->span, "not-normal",
                           "the limit of '%s' must have its type", loop.counter->name);
    const Expr *back = build_offset(arena, build_variable(arena, loop.counter), -by);
    Stmt *shifted = counted_part(&loop, build_offset(arena, loop.first, by), NULL);
    shifted->as.loop.limit = build_offset(arena, loop.limit, by);
    shifted->as.loop.body = counted_instance(&loop, back);
    Verdict verdict = pass_accept(
        site,
        loop.is_live ? REWRITE_BLOCK(arena, shifted, rewrite_set(arena, loop.counter, back))
                     : shifted,
        "shifted %s by %d", loop.counter->name, (int)by);
    require_no_overflow(&loop, &verdict.needs, loop.first, by);
    require_no_overflow(&loop, &verdict.needs, loop.limit, by);
    return verdict;
}

const Pass pass_shift = {
    .name = "shift",
    .summary = "move an innermost loop's range by a constant",
    .reach = REACH_INNERMOST,
    .parameters = {{"by", ARGUMENT_INTEGER, "1", -65536, 65536, NULL,
                    "what is added to both bounds"}},
    .before = "for (i = 0; i < 99; i++)\n    a[i + 1] = b[i];",
    .after = "for (i = 1; i < 100; i++)\n    a[i] = b[i - 1];",
    .propose = propose,
};
