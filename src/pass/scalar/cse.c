/* Common subexpressions in a loop's body: arithmetic that one assignment certainly does, and that
 * it or later ones repeat while its operands stay the same, is done once. */
#include "rewrite/counted.h"

enum { MOST_SUBEXPRESSIONS = 64 };

typedef struct {
    const Unit *unit;
    const StmtList *items;
    int first, end; /* the statements that share it */
    const Expr *found;
} Search;

static bool find_repeated(const Expr *expr, void *context)
{
    Search *search = context;
    int64_t constant = 0;
    if (search->found || rewrite_is_access(expr) || expr_current_value(expr, &constant))
        return false;
    bool computes = expr->kind == EXPR_CALL || (expr->kind == EXPR_BINARY && expr->as.op < OP_LESS);
    if (!computes || !rewrite_can_hold(expr->type))
        return true;
    int uses = 0, end = search->first;
    for (bool holds = true; holds && end < search->items->count; end++) {
        const Stmt *item = search->items->items[end];
        Effects effects = effects_of_stmt(search->unit, item);
        holds = effects_leave_alone(search->unit, &effects, expr);
        if (!holds && !rewrite_is_simple(search->unit, item))
            break;
        uses += rewrite_count(item, expr);
    }
    if (uses > 1) {
        search->found = expr;
        search->end = end;
    }
    return uses <= 1;
}

static StmtList share(Arena *arena, const Search *search)
{
    const StmtList *items = search->items;
    const Symbol *scalar = symbol_fresh(arena, "common", search->found->type);
    StmtList result = rewrite_slice(items, 0, search->first);
    VECTOR_PUSH(arena, &result, build_declare(arena, scalar, search->found));
    for (int i = search->first; i < items->count; i++) {
        const Stmt *item = items->items[i];
        if (i < search->end)
            item = rewrite_replace_equal(arena, item, search->found, build_variable(arena, scalar));
        VECTOR_PUSH(arena, &result, item);
    }
    return result;
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)context;
    (void)args;
    const Stmt *body = site->stmt->as.loop.body;
    const Refusal *refusal = rewrite_motion_obstacle(site->unit, body);
    if (refusal)
        return (Verdict){.refusal = refusal};
    Arena *arena = site->unit->arena;
    StmtList items = stmt_items(arena, body);
    const char *names = NULL;
    for (int i = 0, shared = 0; i < items.count && shared < MOST_SUBEXPRESSIONS;) {
        Search search = {site->unit, &items, .first = i};
        if (rewrite_is_simple(site->unit, items.items[i]))
            rewrite_walk_certain(items.items[i], find_repeated, &search);
        if (!search.found) {
            i++;
            continue;
        }
        names = rewrite_list(arena, names, expr_describe(arena, search.found));
        items = share(arena, &search);
        shared++;
    }
    if (!names)
        return rewrite_nothing_to_do(site, "has no common subexpression");
    return pass_accept(site, rewrite_with_body(arena, site->stmt, &items), "computed %s once",
                       names);
}

const Pass pass_cse = {
    .name = "cse",
    .summary = "compute a subexpression that an iteration repeats only once",
    .reach = REACH_EVERY_LOOP,
    .before = "a[i] = b[i] * c[i] + 1;\nd[i] = b[i] * c[i] - 1;",
    .after = "double common = b[i] * c[i];\na[i] = common + 1;\nd[i] = common - 1;",
    .propose = propose,
};
