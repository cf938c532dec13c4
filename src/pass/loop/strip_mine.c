/* Strip-mining: a loop becomes one over strips and one within a strip, in the same order. */
#include "rewrite/counted.h"

enum { SIZE };

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    Counted loop = counted_loop(context, site, COUNTED_ONLY);
    if (loop.refusal)
        return (Verdict){.refusal = loop.refusal};
    int64_t size = args->values[SIZE].integers[0];
    Strips strips = counted_strips(&loop, size);
    strips.outer->as.loop.body = counted_part(&loop, strips.first, strips.end);
    return pass_accept(site, counted_if_runs(&loop, strips.outer), "cut %s into strips of %d",
                       loop.counter->name, (int)size);
}

const Pass pass_strip_mine = {
    .name = "strip-mine",
    .summary = "cut an innermost loop into strips of a fixed length",
    .reach = REACH_INNERMOST,
    .parameters = {{"size", ARGUMENT_INTEGER, "64", 1, 1 << 24, NULL, "iterations in a strip"}},
    .before = "for (i = 0; i < n; i++)\n    a[i] = b[i];",
    .after = "for (long i_strip = 0; i_strip < n; i_strip += 64)\n"
             "    for (i = i_strip; i < min(i_strip + 64, n); i++)\n        a[i] = b[i];",
    .propose = propose,
};
