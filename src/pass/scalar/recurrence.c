/* First-order recurrences: where each iteration reads the element that the one before stored, the
 * value is carried in a scalar and not reloaded. The arithmetic stays as it is. That is legal if
 * nothing else stores to that element, and the read comes before the store. */
#include "il/polynomial.h"
#include "model/dependence.h"
#include "rewrite/counted.h"

typedef struct {
    const Counted *loop;
    const Expr *previous; /* the store's target, one iteration earlier */
    const Expr *carried;
} Recurrence;

static const Expr *replace_previous(const Expr *expr, void *context)
{
    const Recurrence *recurrence = context;
    return polynomial_same(recurrence->loop->unit, expr, recurrence->previous) ? recurrence->carried
                                                                               : NULL;
}

static bool find_previous(const Expr *expr, void *context)
{
    Recurrence *recurrence = context;
    if (polynomial_same(recurrence->loop->unit, expr, recurrence->previous))
        recurrence->carried = expr;
    return true;
}

static bool has_one_source(const Recurrence *recurrence, const Dependences *dependences,
                           const Stmt *store)
{
    bool is_carried = false;
    for (int i = 0; i < dependences->list.count; i++) {
        const Dependence *dependence = &dependences->list.items[i];
        if (!dependence->sink_access ||
            !polynomial_same(recurrence->loop->unit, dependence->sink_access, recurrence->previous))
            continue;
        if (dependence->kind != DEPENDENCE_FLOW || dependence->source_stmt != store ||
            dependence->carrier != 0)
            return false;
        is_carried = true;
    }
    return is_carried;
}

/* Rewrites the items for the store at `index`; returns the scalar's declaration, or NULL. */
static const Stmt *carry(const Counted *loop, const Dependences *dependences, StmtList *items,
                         int index)
{
    Arena *arena = loop->arena;
    const Stmt *store = items->items[index];
    if (store->kind != STMT_ASSIGN || !rewrite_is_simple(loop->unit, store))
        return NULL;
    const Expr *target = expr_strip(store->as.assign.target);
    Effects effects = effects_of_stmt(loop->unit, loop->body);
    if (target->kind != EXPR_ELEMENT || !rewrite_can_hold(target->type) ||
        !expr_mentions(target, loop->counter) || rewrite_uses_local(loop->body, target) ||
        !rewrite_address_is_fixed(loop->unit, &effects, target))
        return NULL;
    const Expr *before = build_offset(arena, build_variable(arena, loop->counter), -loop->step);
    Recurrence recurrence = {loop, rewrite_substitute_expr(arena, target, loop->counter, before),
                             NULL};
    for (int i = 0; i <= index; i++)
        rewrite_walk_certain(items->items[i], find_previous, &recurrence);
    const Expr *read = recurrence.carried;
    for (int i = 0; i < items->count; i++)
        if (i != index && rewrite_holds(items->items[i], store))
            return NULL;
    if (!read || !has_one_source(&recurrence, dependences, store))
        return NULL;
    const Symbol *scalar = rewrite_temporary(arena, target, "carried");
    recurrence.carried = build_variable(arena, scalar);
    for (int i = 0; i <= index; i++)
        items->items[i] = stmt_map_exprs(arena, items->items[i], replace_previous, &recurrence);
    Stmt *compute = rewrite_set(arena, scalar, rewrite_stored(arena, items->items[index]));
    compute->span = store->span;
    items->items[index] = REWRITE_BLOCK(
        arena, compute, build_assign(arena, store->as.assign.target, recurrence.carried));
    return build_declare(arena, scalar,
                         rewrite_substitute_expr(arena, read, loop->counter, loop->first));
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)args;
    Counted loop = counted_loop(context, site, COUNTED_TO_RESHAPE | COUNTED_BY_MODEL);
    if (loop.refusal)
        return (Verdict){.refusal = loop.refusal};
    Dependences dependences = dependence_list(context->analysis, site);
    if (dependences.refusal)
        return (Verdict){.refusal = dependences.refusal};
    StmtList items = stmt_items(loop.arena, loop.body);
    for (int i = 0; i < items.count; i++) {
        const Stmt *start = carry(&loop, &dependences, &items, i);
        if (!start)
            continue;
        const Stmt *result =
            REWRITE_BLOCK(loop.arena, start, rewrite_with_body(loop.arena, site->stmt, &items));
        Verdict verdict = pass_accept(site, counted_if_runs(&loop, result),
                                      "carried the recurrence over %s in %s", loop.counter->name,
                                      start->as.declare.symbol->name);
        verdict.needs = dependences.needs;
        return verdict;
    }
    return rewrite_nothing_to_do(site, "reads no element that only the previous iteration stores");
}

const Pass pass_recurrence = {
    .name = "recurrence",
    .summary = "carry a first-order recurrence from iteration to iteration in a scalar",
    .reach = REACH_INNERMOST,
    .before = "for (i = 1; i < n; i++)\n    x[i] = b[i] - l[i] * x[i - 1];",
    .after = "double x_carried = x[0];\nfor (i = 1; i < n; i++) {\n"
             "    x_carried = b[i] - l[i] * x_carried;\n    x[i] = x_carried;\n}",
    .propose = propose,
};
