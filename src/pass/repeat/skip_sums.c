/* Partial dead-code elimination for sums. A residual that every time step computes anew is often
 * read only after the last one, or under a test such as step % 100 == 0. The other steps leave it
 * out, and with it the ordered sum that may have kept their loops from using vectors.
 *
 * No iteration reads the value that an earlier one left. So in an iteration that is not the last,
 * and in which none of those tests holds, the assignments feed nothing but each other. */
#include "effects/liveness.h"
#include "rewrite/repeat/steady.h"

typedef struct {
    const Site *site;
    const Unit *unit;
    Arena *arena;
    const Stmt *body;
    StmtList items;
    bool can_peel;
    SymbolList skipped; /* the sums, and the scalars that are computed from them */
} Skipping;

/* When the variables are needed. */
typedef struct {
    bool is_known;
    bool at_last;
    const Expr *when; /* besides that; may be NULL */
    int first;        /* the first item that assigns to one */
} Need;

static bool is_closed(const Stmt *stmt)
{
    return stmt->is_directed || stmt->kind == STMT_OPAQUE ||
           (stmt->kind == STMT_LOOP && stmt->as.loop.mode != RUN_SERIAL);
}

static const Symbol *assigned(const Unit *unit, const Stmt *stmt)
{
    const Symbol *symbol = stmt->kind == STMT_ASSIGN ? rewrite_defined(stmt) : NULL;
    return symbol && rewrite_can_hold(symbol->type) && !symbol->is_indirect && !symbol->overlay &&
                   rewrite_is_simple(unit, stmt)
               ? symbol
               : NULL;
}

static const Stmt *drop(const Stmt *stmt, void *context)
{
    const Skipping *skipping = context;
    if (is_closed(stmt))
        return stmt;
    if (stmt->kind == STMT_WHILE) {
        const int last = stmt_child_count(stmt) - 1;
        return stmt_with_child(skipping->arena, stmt, last,
                               stmt_map(skipping->arena, stmt_child(stmt, last), drop, context));
    }
    const Symbol *symbol = assigned(skipping->unit, stmt);
    return symbol && symbol_list_has(&skipping->skipped, symbol)
               ? build_sequence(skipping->arena, NULL, 0)
               : NULL;
}

static const Stmt *without_sums(const Skipping *skipping, const Stmt *stmt)
{
    return stmt_map(skipping->arena, stmt, drop, (void *)skipping);
}

static bool reads_sums(const Skipping *skipping, const Effects *effects)
{
    for (int i = 0; i < skipping->skipped.count; i++)
        if (effects_may_read(skipping->unit, effects, skipping->skipped.items[i]))
            return true;
    return false;
}

static bool stmt_reads_sums(const Skipping *skipping, const Stmt *stmt)
{
    const Effects effects = effects_of_stmt(skipping->unit, stmt);
    return reads_sums(skipping, &effects);
}

/* The test under which an item reads the sums, if it can be made before the item `first`. */
static const Expr *early_test(const Skipping *skipping, int first, int reader)
{
    const Stmt *item = skipping->items.items[reader];
    if (item->kind != STMT_IF || item->is_directed ||
        (item->as.branch.otherwise && stmt_reads_sums(skipping, item->as.branch.otherwise)))
        return NULL;
    const Expr *test = item->as.branch.condition;
    const Stmt *between =
        build_sequence(skipping->arena, skipping->items.items + first, reader - first);
    const Effects own = effects_of_expr(skipping->unit, test);
    const Effects effects = effects_of_stmt(skipping->unit, between);
    const bool is_reached = !effects.jump && !effects.unknown_call && !effects.opaque;
    return effects_expr_is_pure(skipping->unit, test) && !reads_sums(skipping, &own) &&
                   !rewrite_uses_local(between, test) &&
                   effects_leave_alone(skipping->unit, &effects, test) &&
                   (is_reached || can_speculate(skipping->unit, test))
               ? test
               : NULL;
}

static Need need_of(const Skipping *skipping)
{
    Need need = {.first = -1};
    for (int i = 0; i < skipping->skipped.count; i++) {
        const Symbol *symbol = skipping->skipped.items[i];
        if (stmt_declares(skipping->body, symbol))
            continue;
        const bool is_live = liveness_after(skipping->site, symbol);
        const Stmt *header = stmt_with_child(skipping->arena, skipping->site->stmt,
                                             stmt_child_count(skipping->site->stmt) - 1,
                                             build_scope(skipping->arena, NULL, 0));
        const Effects effects = effects_of_stmt(skipping->unit, header);
        if (effects_may_read(skipping->unit, &effects, symbol) ||
            liveness_reads_first(skipping->unit, skipping->body, symbol) ||
            (is_live &&
             !(skipping->can_peel && liveness_overwrites(skipping->unit, skipping->body, symbol))))
            return (Need){0};
        need.at_last |= is_live;
    }
    for (int i = 0; i < skipping->items.count; i++) {
        const Stmt *item = skipping->items.items[i], *rest = without_sums(skipping, item);
        if (need.first < 0 && rest != item)
            need.first = i;
        if (rest != item && rewrite_copy_obstacle(skipping->unit, item) &&
            !stmt_reads_sums(skipping, rest))
            return (Need){0};
        if (!stmt_reads_sums(skipping, rest))
            continue;
        const Expr *test = need.first < 0 ? NULL : early_test(skipping, need.first, i);
        if (!test || need.first == i)
            return (Need){0};
        need.when = need.when ? build_binary(skipping->arena, OP_OR, need.when, test) : test;
        if (need.when != test && !skipping->unit->rules.short_circuits &&
            !can_speculate(skipping->unit, need.when))
            return (Need){0};
    }
    need.is_known = need.first >= 0;
    return need;
}

static bool add_dependent(const Stmt *stmt, void *context)
{
    Skipping *skipping = context;
    const Symbol *symbol = assigned(skipping->unit, stmt);
    if (symbol && stmt_reads_sums(skipping, stmt))
        symbol_list_add(skipping->arena, &skipping->skipped, symbol);
    return !is_closed(stmt);
}

/* Adds each variable that an inner loop accumulates into, if it can be skipped with the others. */
static bool try_sum(const Stmt *stmt, void *context)
{
    Skipping *skipping = context;
    const Symbol *symbol = assigned(skipping->unit, stmt);
    if (!symbol || symbol_list_has(&skipping->skipped, symbol) ||
        !expr_mentions(rewrite_stored(skipping->arena, stmt), symbol))
        return !is_closed(stmt);
    const int known = skipping->skipped.count;
    symbol_list_add(skipping->arena, &skipping->skipped, symbol);
    for (int count = 0; count != skipping->skipped.count;) {
        count = skipping->skipped.count;
        stmt_walk(skipping->body, add_dependent, skipping);
    }
    if (!need_of(skipping).is_known)
        skipping->skipped.count = known;
    return false;
}

static bool find_loop(const Stmt *stmt, void *skipping)
{
    if (stmt_is_loop(stmt))
        stmt_walk(stmt, try_sum, skipping);
    return !stmt_is_loop(stmt) && !is_closed(stmt);
}

static const Stmt *peeled(const Skipping *skipping, const Counted *loop)
{
    const Expr *last = counted_last(loop);
    const Stmt *early = stmt_with_child(loop->arena, counted_part(loop, NULL, last), 0,
                                        without_sums(skipping, loop->body));
    return counted_if_runs(loop, REWRITE_BLOCK(loop->arena, early, counted_part(loop, last, NULL)));
}

static const Stmt *tested(const Skipping *skipping, const Counted *loop, Need need)
{
    Arena *arena = skipping->arena;
    const Symbol *flag = symbol_fresh(arena, "is_needed", &type_boolean);
    const Expr *when = need.when ? need.when : build_boolean(arena, false);
    if (need.at_last)
        when = build_binary(arena, OP_OR, when,
                            build_binary(arena, OP_EQUAL, build_variable(arena, loop->counter),
                                         counted_last(loop)));
    StmtList items = {0};
    for (int i = 0; i < skipping->items.count; i++) {
        const Stmt *item = skipping->items.items[i], *rest = without_sums(skipping, item);
        if (i == need.first)
            VECTOR_PUSH(arena, &items,
                        build_declare(arena, flag, build_convert(arena, &type_boolean, when)));
        if (rest != item && !stmt_reads_sums(skipping, rest))
            item = build_if(arena, build_variable(arena, flag), item,
                            stmt_items(arena, rest).count ? rest : NULL);
        VECTOR_PUSH(arena, &items, item);
    }
    return rewrite_with_body(arena, skipping->site->stmt, &items);
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)args;
    const Refusal *refusal = steady_obstacle(site);
    if (refusal)
        return (Verdict){.refusal = refusal};
    const Stmt *jump = effects_of_stmt(site->unit, site->stmt).jump;
    if (jump)
        return pass_refuse(site, jump->span, "jump", "a sum may be read where this jump leads");
    const Counted loop = counted_loop(context, site, COUNTED_ONLY);
    Skipping skipping = {.site = site,
                         .unit = site->unit,
                         .arena = site->unit->arena,
                         .body = stmt_child(site->stmt, stmt_child_count(site->stmt) - 1),
                         .can_peel = !loop.refusal && !rewrite_may_be_caught(site)};
    skipping.items = stmt_items(skipping.arena, skipping.body);
    /* Other threads may read a sum that this loop does not. */
    if (!rewrite_is_concurrent(site))
        stmt_walk(skipping.body, find_loop, &skipping);
    if (!skipping.skipped.count)
        return pass_refuse(site, site->stmt->span, "nothing-to-do",
                           "this loop has no sum that only some of its iterations need");
    const Need need = need_of(&skipping);
    const Stmt *result = NULL;
    if (need.when || (need.at_last && rewrite_copy_obstacle(site->unit, skipping.body)))
        result = tested(&skipping, &loop, need);
    else
        result = need.at_last ? peeled(&skipping, &loop) : without_sums(&skipping, site->stmt);
    const char *names = NULL;
    for (int i = 0; i < skipping.skipped.count; i++)
        names = rewrite_list(skipping.arena, names, skipping.skipped.items[i]->name);
    return pass_accept(site, result, "computed %s only in the iterations that need it", names);
}

const Pass pass_skip_sums = {
    .name = "skip-sums",
    .summary = "compute a sum only in the last time step, and in those that go on to read it",
    .reach = REACH_OUTERMOST,
    .before = "for (t = 0; t < steps; t++) {\n    error = 0;\n    for (i = 0; i < n; i++) {\n"
              "        error += a[i];\n        a[i] *= 0.5;\n    }\n}",
    .after = "for (t = 0; t < steps - 1; t++)\n    for (i = 0; i < n; i++)\n        a[i] *= 0.5;\n"
             "/* the last step as it was */",
    .takes_any_loop = true,
    .propose = propose,
};
