/* Makes loops adjacent, so that `fuse` can join them. Inlined routines leave scalar statements and
 * scopes between their loops.
 *
 *     for i: r[i] -= a * q[i];               s = 0;
 *     { s = 0; for i: s += r[i] * r[i]; }    for i: r[i] -= a * q[i];
 *                                            for i: s += r[i] * r[i];
 *
 * Each statement moves above the earlier loops or below the later one, past statements that it
 * commutes with. Only scopes whose variables whet has named are opened. */
#include "rewrite/rewrite.h"

static bool can_open(const Stmt *stmt, const StmtList *items)
{
    bool can = stmt->kind == STMT_BLOCK && stmt->text == TEXT_GENERATED && !stmt->is_directed &&
               !stmt->is_finished;
    for (int i = 0; can && i < items->count; i++) {
        const Stmt *item = items->items[i];
        can = item->kind == STMT_DECLARE ? item->as.declare.symbol->is_generated
                                         : item->kind != STMT_OPAQUE && item->kind != STMT_LABEL;
    }
    return can;
}

/* A body that was copied declares the same variables twice. */
static bool declares_again(const StmtList *items, const Stmt *block, const Stmt *scope)
{
    for (int i = 0; i < items->count; i++) {
        const Stmt *item = items->items[i];
        for (int k = 0; item->kind == STMT_DECLARE && k < stmt_child_count(block); k++)
            if (!rewrite_holds(stmt_child(block, k), scope) &&
                stmt_declares(stmt_child(block, k), item->as.declare.symbol))
                return true;
    }
    return false;
}

static void add_opened(Arena *arena, const Stmt *whole, const Stmt *block, StmtList *out)
{
    const StmtList items = stmt_items(arena, block);
    for (int i = 0; i < items.count; i++) {
        const Stmt *item = items.items[i];
        const StmtList inside = stmt_items(arena, item);
        if (can_open(item, &inside) && stmt_loop_depth(item) &&
            !declares_again(&inside, whole, item))
            add_opened(arena, whole, item, out);
        else
            VECTOR_PUSH(arena, out, item);
    }
}

static bool is_plain_loop(const Stmt *stmt)
{
    return stmt->kind == STMT_LOOP && !stmt->is_directed && !stmt->is_finished;
}

static bool needs_declaration(const Stmt *stmt, const Stmt *other)
{
    return other->kind == STMT_DECLARE && stmt_mentions(stmt, other->as.declare.symbol);
}

static bool can_pass(const Unit *unit, const Stmt *stmt, const Stmt *const *others, int count)
{
    const Effects own = effects_of_stmt(unit, stmt);
    bool can = rewrite_is_simple(unit, stmt);
    for (int i = 0; can && i < count; i++) {
        const Effects other = effects_of_stmt(unit, others[i]);
        can = !other.unknown_call && !other.opaque && effects_commute(unit, &own, &other) &&
              !needs_declaration(stmt, others[i]) && !needs_declaration(others[i], stmt);
    }
    return can;
}

/* Clears the items between the loops [first, end) and the loop at `next`, or returns false. On
 * success *first is where the loops now start. */
static bool clear_between(const Unit *unit, StmtList *items, int *first, int end, int next)
{
    Arena *arena = unit->arena;
    StmtList above = rewrite_slice(items, 0, *first), passed = rewrite_slice(items, *first, end);
    StmtList below = {0};
    for (int i = end; i < next; i++) {
        const Stmt *stmt = items->items[i];
        if (can_pass(unit, stmt, passed.items, passed.count)) {
            VECTOR_PUSH(arena, &above, stmt);
        } else if (can_pass(unit, stmt, &items->items[next], 1)) {
            VECTOR_PUSH(arena, &passed, stmt);
            VECTOR_PUSH(arena, &below, stmt);
        } else {
            return false;
        }
    }
    const StmtList loops = rewrite_slice(items, *first, end);
    const StmtList rest = rewrite_slice(items, next + 1, items->count);
    *first = above.count;
    rewrite_append(arena, &above, &loops);
    VECTOR_PUSH(arena, &above, items->items[next]);
    rewrite_append(arena, &above, &below);
    rewrite_append(arena, &above, &rest);
    *items = above;
    return true;
}

static int next_loop(const StmtList *items, int from)
{
    while (from < items->count && !is_plain_loop(items->items[from]))
        from++;
    return from;
}

/* How many loops follow another, with sequences and scopes as they stand. */
static int count_adjacent(const StmtList *items)
{
    int count = 0;
    for (int i = 1; i < items->count; i++)
        count += is_plain_loop(items->items[i - 1]) && is_plain_loop(items->items[i]);
    return count;
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)context;
    (void)args;
    Arena *arena = site->unit->arena;
    const Stmt *block = site->stmt;
    if (block->kind != STMT_BLOCK || !stmt_loop_depth(block) ||
        (site->path.count > 1 && !block->as.block.is_scope &&
         site->path.items[site->path.count - 2]->kind == STMT_BLOCK) ||
        effects_of_stmt(site->unit, block).label)
        return rewrite_not_applicable(site);
    StmtList items = {0};
    add_opened(arena, block, block, &items);
    for (int first = next_loop(&items, 0), count = 1; first < items.count;) {
        const int next = next_loop(&items, first + count);
        if (next < items.count && clear_between(site->unit, &items, &first, first + count, next)) {
            count++;
        } else {
            first = next;
            count = 1;
        }
    }
    const int gained = count_adjacent(&items) - count_adjacent(&block->as.block.items);
    if (gained <= 0)
        return rewrite_not_applicable(site);
    return pass_accept(site, build_scope(arena, items.items, items.count),
                       "brought %d pair%s of loops together", gained, gained > 1 ? "s" : "");
}

const Pass pass_adjoin = {
    .name = "adjoin",
    .summary = "move the scalar statements between loops aside, so that the loops can be fused",
    .reach = REACH_STATEMENT,
    .before = "for (i = 0; i < n; i++)\n    r[i] -= q[i];\ns = 0;\nfor (i = 0; i < n; i++)\n"
              "    s += r[i];",
    .after = "s = 0;\nfor (i = 0; i < n; i++)\n    r[i] -= q[i];\nfor (i = 0; i < n; i++)\n"
             "    s += r[i];",
    .propose = propose,
};
