/* Scalar renaming. Where a loop's body assigns a scalar and later assigns it again on every path,
 * the first value gets a variable of its own, so the two uses no longer depend on each other. */
#include "pass/counted.h"

static int next_definition(const Counted *loop, const StmtList *items, int from)
{
    for (int i = from + 1; i < items->count; i++)
        if (rewrite_defined(items->items[i]) == rewrite_defined(items->items[from]) &&
            rewrite_is_simple(loop->unit, items->items[i]))
            return i;
    return 0;
}

static void rename_between(Arena *arena, StmtList *items, int first, int last)
{
    const Symbol *symbol = rewrite_defined(items->items[first]);
    const Symbol *own = symbol_fresh(arena, symbol->name, symbol->type);
    Stmt *start = build_declare(arena, own, rewrite_stored(arena, items->items[first]));
    start->span = items->items[first]->span;
    items->items[first] = start;
    for (int i = first + 1; i < last; i++)
        items->items[i] = stmt_rename(arena, items->items[i], symbol, own);
    const Expr *stored = rewrite_stored(arena, items->items[last]);
    if (!expr_mentions(stored, symbol))
        return;
    Stmt *end = stmt_copy(arena, items->items[last]);
    end->as.assign.op = OP_NONE;
    end->as.assign.value = expr_substitute(arena, stored, symbol, build_variable(arena, own));
    items->items[last] = end;
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)args;
    Counted loop = counted_loop(context, site, COUNTED_ONLY);
    const Refusal *refusal = loop.refusal ? loop.refusal : rewrite_obstacle(site->unit, loop.body);
    if (refusal)
        return (Verdict){.refusal = refusal};
    StmtList items = stmt_items(loop.arena, loop.body);
    SymbolList renamed = {0};
    const char *names = NULL;
    for (int i = 0; i < items.count; i++) {
        const Symbol *symbol = rewrite_defined(items.items[i]);
        if (!symbol || items.items[i]->kind != STMT_ASSIGN || !rewrite_can_hold(symbol->type) ||
            !rewrite_is_simple(loop.unit, items.items[i]) || !next_definition(&loop, &items, i) ||
            !rewrite_is_plain(loop.unit, loop.body, symbol))
            continue;
        rename_between(loop.arena, &items, i, next_definition(&loop, &items, i));
        if (!symbol_list_has(&renamed, symbol))
            names = rewrite_list(loop.arena, names, symbol->name);
        symbol_list_add(loop.arena, &renamed, symbol);
    }
    if (!names)
        return rewrite_nothing_to_do(site, "assigns no scalar twice on every path");
    return pass_accept(site, rewrite_with_body(loop.arena, site->stmt, &items), "renamed %s",
                       names);
}

const Pass pass_rename = {
    .name = "rename",
    .summary = "give each value of a scalar that a loop reuses a variable of its own",
    .reach = REACH_EVERY_LOOP,
    .before = "t = a[i] + b[i];\nc[i] = t * t;\nt = d[i] - b[i];\ne[i] = t * t;",
    .after = "double t_1 = a[i] + b[i];\nc[i] = t_1 * t_1;\nt = d[i] - b[i];\ne[i] = t * t;",
    .propose = propose,
};
