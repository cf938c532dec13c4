/* Strip-mining: a loop becomes one over strips and one within a strip, in the same order. Strips
 * are counted in a wide type, so the last cannot overflow. */
#include "pass/counted.h"

enum { SIZE };

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)context;
    Counted loop = counted_loop(site);
    if (loop.refusal)
        return (Verdict){.refusal = loop.refusal};
    Arena *arena = loop.arena;
    int64_t size = args->values[SIZE].integers[0];
    const Symbol *strip =
        symbol_fresh(arena, arena_printf(arena, "%s_strip", loop.counter->name), &type_long);
    const Expr *start = build_variable(arena, strip);
    const Expr *trips = build_convert(arena, &type_long, counted_trips(&loop));
    const Expr *end =
        build_intrinsic(arena, INTRINSIC_MIN, build_offset(arena, start, size), trips);
    const Stmt *inner = counted_part(&loop, counted_value(&loop, start), counted_value(&loop, end));
    const Stmt *outer =
        build_loop(arena, strip, build_integer(arena, 0), trips, build_integer(arena, size), inner);
    return pass_accept(site, counted_if_runs(&loop, outer), "cut %s into strips of %d",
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
