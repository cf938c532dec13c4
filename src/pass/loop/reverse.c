/* Runs a loop backward, which is legal if its iterations are independent. */
#include "model/dependence.h"
#include "rewrite/counted.h"

/* The header itself can be reversed only if one step beyond the first value cannot overflow. */
static const Stmt *reversed(const Counted *loop)
{
    Arena *arena = loop->arena;
    Stmt *result = counted_part(loop, NULL, NULL);
    Loop *header = &result->as.loop;
    int64_t first = 0;
    if (loop->counter->type->is_unsigned || !expr_constant(loop->first, &first) ||
        ABS(first) > INT32_MAX / 2) {
        const Expr *left = build_difference(arena, build_offset(arena, counted_trips(loop), -1),
                                            counted_iteration(loop));
        header->body = counted_instance(loop, counted_value(loop, left));
        return result;
    }
    header->first = counted_last(loop);
    header->limit = loop->first;
    header->step = build_integer(arena, -loop->step);
    header->compare = loop->step > 0 ? OP_GREATER_EQUAL : OP_LESS_EQUAL;
    return counted_if_runs(loop, loop->is_live ? REWRITE_BLOCK(arena, result, counted_finish(loop))
                                               : result);
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)args;
    Counted loop = counted_loop(context, site, COUNTED_TO_RESHAPE | COUNTED_BY_MODEL);
    if (loop.refusal)
        return (Verdict){.refusal = loop.refusal};
    Independence independence = dependence_of_iterations(context->analysis, site);
    const Refusal *refusal =
        independence.refusal ? independence.refusal : counted_leak(&loop, &independence.privates);
    if (refusal)
        return (Verdict){.refusal = refusal};
    Verdict verdict = pass_accept(site, reversed(&loop), "reversed %s", loop.counter->name);
    verdict.needs = independence.needs;
    return verdict;
}

const Pass pass_reverse = {
    .name = "reverse",
    .summary = "run a loop whose iterations are independent backward",
    .reach = REACH_INNERMOST,
    .before = "for (i = 0; i < n; i++)\n    a[i] = b[i];",
    .after = "if (n > 0)\n    for (i = n - 1; i >= 0; i--)\n        a[i] = b[i];",
    .propose = propose,
};
