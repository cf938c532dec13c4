/* Peeling: the first or last iterations run by themselves, in their old order. */
#include "rewrite/counted.h"

enum { FIRST, LAST };

static const Stmt *peel(const Counted *loop, int64_t first, int64_t last)
{
    if (first > 0) {
        Counted rest = counted_narrow(loop, counted_second(loop), NULL);
        return counted_peel(loop, peel(&rest, first - 1, last));
    }
    if (last == 0)
        return loop->stmt;
    const Expr *value = counted_last(loop);
    Counted rest = counted_narrow(loop, NULL, value);
    rest.is_live = false;
    return counted_if_runs(loop,
                           REWRITE_BLOCK(loop->arena, peel(&rest, 0, last - 1),
                                         counted_instance(loop, value), counted_finish(loop)));
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    Counted loop = counted_loop(context, site, COUNTED_TO_COPY);
    if (loop.refusal)
        return (Verdict){.refusal = loop.refusal};
    int64_t last = args->values[LAST].integers[0];
    int64_t first = args->values[FIRST].is_set ? args->values[FIRST].integers[0] : last == 0;
    if (first + last == 0)
        return rewrite_nothing_to_do(site, "has no iteration to peel, as both counts are 0");
    return pass_accept(site, peel(&loop, first, last), "peeled %d off %s", (int)(first + last),
                       loop.counter->name);
}

const Pass pass_peel = {
    .name = "peel",
    .summary = "take the first or last iterations out of an innermost loop",
    .reach = REACH_INNERMOST,
    .parameters = {{"first", ARGUMENT_INTEGER, NULL, 0, 8, NULL,
                    "iterations to take from the start; 1 unless `last` is given"},
                   {"last", ARGUMENT_INTEGER, "0", 0, 4, NULL, "iterations to take from the end"}},
    .before = "for (i = 0; i < n; i++)\n    a[i] = a[0] + b[i];",
    .after = "if (n > 0) {\n    a[0] = a[0] + b[0];\n    for (i = 1; i < n; i++)\n"
             "        a[i] = a[0] + b[i];\n}",
    .propose = propose,
};
