/* Scalar renaming. Where a loop's body assigns a scalar and later assigns it again on every path,
 * the first value gets a variable of its own, so the two uses no longer depend on each other. So
 * does a value that an inner loop reads before a branch may change it. */
#include "rewrite/counted.h"

static int next_definition(const Counted *loop, const StmtList *items, int from)
{
    for (int i = from + 1; i < items->count; i++)
        if (rewrite_defined(items->items[i]) == rewrite_defined(items->items[from]) &&
            rewrite_is_simple(loop->unit, items->items[i]))
            return i;
    return 0;
}

/* The first item that may change the variable again, if a loop reads it before that; else 0. */
static int change_after_loop(const Counted *loop, const StmtList *items, int from)
{
    const Symbol *symbol = rewrite_defined(items->items[from]);
    bool is_read = false;
    for (int i = from + 1; i < items->count; i++) {
        const Effects effects = effects_of_stmt(loop->unit, items->items[i]);
        if (symbol_list_has(&effects.writes, symbol))
            return is_read && !stmt_loop_depth(items->items[i]) ? i : 0;
        is_read |= stmt_loop_depth(items->items[i]) && symbol_list_has(&effects.reads, symbol);
    }
    return 0;
}

/* Puts `t = t` before an item, as the assignment that ends a value's own variable. */
static void insert_copy(Arena *arena, StmtList *items, int at, const Symbol *symbol)
{
    VECTOR_PUSH(arena, items, NULL);
    for (int i = items->count - 1; i > at; i--)
        items->items[i] = items->items[i - 1];
    items->items[at] = rewrite_set(arena, symbol, build_variable(arena, symbol));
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
            !rewrite_is_simple(loop.unit, items.items[i]) ||
            !rewrite_is_plain(loop.unit, loop.body, symbol))
            continue;
        const int again = next_definition(&loop, &items, i);
        const int last = again ? again : change_after_loop(&loop, &items, i);
        if (!last)
            continue;
        if (!again)
            insert_copy(loop.arena, &items, last, symbol);
        rename_between(loop.arena, &items, i, last);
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
