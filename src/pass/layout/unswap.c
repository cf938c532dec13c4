/* Takes two steps at a time in a loop that swaps two pointers in every step.
 *
 *     for t: b[i] = f(a); swap(a, b)    ->    for pair: b[i] = f(a); a[i] = f(b)
 *
 * After two swaps the pointers are as they were, so the second step can name each by the other and
 * neither need change. The affine model then sees two fixed arrays. An odd last step is kept whole.
 */
#include "effects/liveness.h"
#include "rewrite/counted.h"

enum { SWAP_LENGTH = 3 };

typedef struct {
    const Symbol *spare, *one, *other;
    StmtList before, after;
} Swap;

static const Symbol *copied_by(const Stmt *stmt)
{
    const bool is_copy = rewrite_defined(stmt) && !stmt->is_directed &&
                         (stmt->kind == STMT_DECLARE || stmt->as.assign.op == OP_NONE);
    return is_copy ? expr_variable(stmt_expr(stmt, stmt_expr_count(stmt) - 1)) : NULL;
}

/* spare = one; one = other; other = spare; perhaps in a scope of their own. */
static bool take_swap(Arena *arena, const StmtList *items, int first, Swap *swap)
{
    const Stmt *item = items->items[first];
    const bool is_scope = item->kind == STMT_BLOCK;
    const StmtList parts =
        is_scope ? stmt_items(arena, item)
                 : rewrite_slice(items, first, MIN(first + SWAP_LENGTH, items->count));
    if (parts.count != SWAP_LENGTH)
        return false;
    *swap = (Swap){rewrite_defined(parts.items[0]), rewrite_defined(parts.items[1]),
                   rewrite_defined(parts.items[2]), rewrite_slice(items, 0, first),
                   rewrite_slice(items, first + (is_scope ? 1 : SWAP_LENGTH), items->count)};
    return swap->spare && swap->one && swap->other && swap->one->type->kind == TYPE_POINTER &&
           swap->one != swap->other && swap->spare != swap->one && swap->spare != swap->other &&
           copied_by(parts.items[0]) == swap->one && copied_by(parts.items[1]) == swap->other &&
           copied_by(parts.items[2]) == swap->spare &&
           type_equal(swap->one->type, swap->other->type);
}

/* The statements around the swap, with the two names exchanged in those before it or after it. */
static const Stmt *step(Arena *arena, const Swap *swap, bool is_second)
{
    const Symbol *held = symbol_fresh(arena, "held", swap->one->type);
    StmtList items = {0};
    rewrite_append(arena, &items, &swap->before);
    rewrite_append(arena, &items, &swap->after);
    for (int i = 0; i < items.count; i++) {
        if ((i < swap->before.count) != is_second)
            continue;
        items.items[i] = stmt_rename(arena, items.items[i], swap->one, held);
        items.items[i] = stmt_rename(arena, items.items[i], swap->other, swap->one);
        items.items[i] = stmt_rename(arena, items.items[i], held, swap->other);
    }
    return rewrite_block(arena, &items);
}

/* The pointer that the rest of the loop changes or reaches by another name, or NULL. */
static const Symbol *find_unfit(const Counted *loop, const Swap *swap)
{
    StmtList items = {0};
    rewrite_append(loop->arena, &items, &swap->before);
    rewrite_append(loop->arena, &items, &swap->after);
    const Stmt *rest = build_scope(loop->arena, items.items, items.count);
    const Effects effects = effects_of_stmt(loop->unit, rest);
    const Symbol *const pointers[] = {swap->one, swap->other};
    for (size_t i = 0; i < G_N_ELEMENTS(pointers); i++)
        if (!rewrite_is_plain(loop->unit, rest, pointers[i]) ||
            symbol_list_has(&effects.writes, pointers[i]) || stmt_declares(loop->body, pointers[i]))
            return pointers[i];
    const bool is_own = stmt_declares(loop->body, swap->spare);
    return stmt_mentions(rest, swap->spare) ||
                   (!is_own &&
                    (effects_escapes(swap->spare) || liveness_after(loop->site, swap->spare)))
               ? swap->spare
               : NULL;
}

static const Stmt *instance(const Counted *loop, const Stmt *body, const Expr *iterations)
{
    Counted other = *loop;
    other.body = body;
    return counted_instance(&other, counted_value(loop, iterations));
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)args;
    Arena *arena = site->unit->arena;
    const StmtList items = stmt_items(arena, site->stmt->as.loop.body);
    Swap swap = {0};
    bool is_found = false;
    for (int first = 0; first < items.count && !is_found; first++)
        is_found = take_swap(arena, &items, first, &swap);
    if (!is_found || !swap.one || !swap.other)
        return rewrite_nothing_to_do(site, "swaps no pointers");
    const Counted loop = counted_loop(context, site, COUNTED_TO_COPY);
    if (loop.refusal)
        return (Verdict){.refusal = loop.refusal};
    const Symbol *unfit = find_unfit(&loop, &swap);
    if (unfit || (loop.effects.unknown_call && rewrite_may_be_caught(site)))
        return pass_refuse(site, site->stmt->span, "moving-pointer",
                           "other code may change '%s', or see it swapped",
                           (unfit ? unfit : swap.one)->name);
    const Expr *trips = counted_trips(&loop), *two = build_integer(arena, 2);
    const Symbol *pair = symbol_fresh(arena, arena_printf(arena, "%s_pair", loop.counter->name),
                                      type_common(trips->type, loop.counter->type));
    const Expr *even = build_product(arena, two, build_variable(arena, pair));
    Stmt *pairs = build_loop(
        arena, pair, build_integer(arena, 0), build_binary(arena, OP_DIVIDE, trips, two),
        build_integer(arena, 1),
        REWRITE_BLOCK(arena, instance(&loop, step(arena, &swap, false), even),
                      instance(&loop, step(arena, &swap, true), build_offset(arena, even, 1))));
    pairs->span = site->stmt->span;
    const Stmt *odd =
        build_if(arena,
                 build_binary(arena, OP_NOT_EQUAL, build_binary(arena, OP_REMAINDER, trips, two),
                              build_integer(arena, 0)),
                 counted_instance(&loop, counted_last(&loop)), NULL);
    return pass_accept(
        site, counted_if_runs(&loop, REWRITE_BLOCK(arena, pairs, odd, counted_finish(&loop))),
        "took two steps at a time, without swapping %s and %s", swap.one->name, swap.other->name);
}

const Pass pass_unswap = {
    .name = "unswap",
    .summary =
        "take two steps at a time in a loop that swaps two pointers, so that they stay fixed",
    .reach = REACH_OUTERMOST,
    .before = "for (t = 0; t < 2 * n; t++) {\n    step(b, a);\n    double *c = a; a = b; b = c;\n}",
    .after = "for (t_pair = 0; t_pair < n; t_pair++) {\n    step(b, a);\n    step(a, b);\n}",
    .propose = propose,
};
