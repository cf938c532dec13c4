/* Collapses two perfectly nested loops over a rectangle into one, in the same order. A subscript
 * that already runs through the rectangle row by row becomes the new counter. */
#include "il/polynomial.h"
#include "rewrite/counted.h"

typedef struct {
    const Unit *unit;
    const Expr *products[2], *inner, *flat;
} Flattening;

static const Expr *flatten(const Expr *expr, void *context)
{
    const Flattening *flattening = context;
    Arena *arena = flattening->unit->arena;
    for (int i = 0; i < 2 && expr->type->kind == TYPE_INTEGER; i++)
        if (!expr->type->is_unsigned &&
            polynomial_same(flattening->unit, expr,
                            build_sum(arena, flattening->products[i], flattening->inner)))
            return build_convert(arena, expr->type, flattening->flat);
    return NULL;
}

static const Stmt *collapsed(const Counted *outer, const Counted *inner)
{
    Arena *arena = outer->arena;
    const Symbol *counter = symbol_fresh(
        arena, arena_printf(arena, "%s%s", outer->counter->name, inner->counter->name), &type_long);
    const Expr *flat = build_variable(arena, counter), *width = counted_trips(inner);
    const Expr *wide = build_convert(arena, &type_long, width), *row = counted_iteration(outer);
    Flattening flattening = {outer->unit,
                             {build_product(arena, row, width), build_product(arena, width, row)},
                             counted_iteration(inner),
                             flat};
    const Stmt *body = stmt_map_exprs(arena, inner->body, flatten, &flattening);
    StmtList items = {0};
    for (int i = 0; i < 2; i++) {
        const Counted *loop = i ? inner : outer;
        if (!stmt_mentions(body, loop->counter))
            continue;
        const Symbol *own = symbol_fresh(arena, loop->counter->name, loop->counter->type);
        const Expr *index = build_binary(arena, i ? OP_REMAINDER : OP_DIVIDE, flat, wide);
        VECTOR_PUSH(arena, &items, build_declare(arena, own, counted_value(loop, index)));
        body = stmt_rename(arena, body, loop->counter, own);
    }
    StmtList rest = stmt_items(arena, body);
    rewrite_append(arena, &items, &rest);
    const Expr *total =
        build_product(arena, build_convert(arena, &type_long, counted_trips(outer)), wide);
    Stmt *result =
        build_loop(arena, counter, build_integer(arena, 0), total, build_integer(arena, 1),
                   build_scope(arena, items.items, items.count));
    result->span = outer->stmt->span;
    return counted_if_runs(outer, counted_if_runs(inner, result));
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)args;
    Counted outer = counted_loop(context, site, COUNTED_TO_COPY);
    if (outer.refusal)
        return (Verdict){.refusal = outer.refusal};
    if (!stmt_is_loop(stmt_unwrap(outer.body)))
        return pass_refuse(site, site->stmt->span, "too-shallow",
                           "needs two loops, one the whole body of the other");
    Site below = site_find(site, stmt_unwrap(outer.body));
    Counted inner = counted_loop(context, &below, COUNTED_TO_COPY);
    if (inner.refusal)
        return (Verdict){.refusal = inner.refusal};
    if (!counted_is_invariant(&outer, inner.first) || !counted_is_invariant(&outer, inner.limit))
        return pass_refuse(site, below.stmt->span, "not-rectangular",
                           "the bounds of '%s' change with '%s'", inner.counter->name,
                           outer.counter->name);
    if (outer.is_live || inner.is_live)
        return pass_refuse(site, site->stmt->span, "live-out",
                           "the last value of '%s' may be read after the loop",
                           (outer.is_live ? outer : inner).counter->name);
    return pass_accept(site, collapsed(&outer, &inner), "collapsed %s and %s", outer.counter->name,
                       inner.counter->name);
}

const Pass pass_collapse = {
    .name = "collapse",
    .summary = "turn two nested loops over a rectangle into one",
    .reach = REACH_OUTERMOST,
    .before = "for (i = 0; i < n; i++)\n    for (j = 0; j < m; j++)\n        a[i * m + j] = 0;",
    .after =
        "if (n > 0 && m > 0)\n    for (long ij = 0; ij < (long)n * m; ij++)\n        a[ij] = 0;",
    .propose = propose,
};
