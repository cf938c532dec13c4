/* Exact dependences between the statement instances of a model. */
#include "model/dependence.h"

#include "effects/barrier.h"
#include "effects/effects.h"
#include "effects/liveness.h"
#include "effects/reduction.h"
#include "il/facts.h"
#include "model/needs.h"
#include "model/pairs.h"

isl_map *dependence_within(isl_map *pairs, int depth)
{
    for (int i = 0; i < depth; i++)
        pairs = isl_map_equate(pairs, isl_dim_in, i, isl_dim_out, i);
    return pairs;
}

static isl_map *all_pairs(const ModelStatement *source, const ModelStatement *sink)
{
    return isl_map_from_domain_and_range(isl_set_universe(isl_set_get_space(source->domain)),
                                         isl_set_universe(isl_set_get_space(sink->domain)));
}

/* The pairs in which the sink is a later iteration of a loop, or an earlier one. */
static isl_map *going(isl_map *pairs, const ModelLoop *loop, bool is_later)
{
    return ((loop->step > 0) == is_later ? isl_map_order_lt : isl_map_order_gt)(
        pairs, isl_dim_in, loop->depth, isl_dim_out, loop->depth);
}

static isl_map *carried_by(isl_map *pairs, const ModelLoop *loop)
{
    return going(dependence_within(pairs, loop->depth), loop, true);
}

isl_map *dependence_order(const ModelStatement *source, const ModelStatement *sink)
{
    const int common = model_common_depth(source, sink);
    g_autoptr(isl_map) all = all_pairs(source, sink);
    isl_map *order = source->serial < sink->serial ? dependence_within(isl_map_copy(all), common)
                                                   : isl_map_empty(isl_map_get_space(all));
    for (int i = 0; i < common; i++)
        order = isl_map_union(order, carried_by(isl_map_copy(all), source->loops[i]));
    return order;
}

static bool may_conflict(const Access *a, const Access *b)
{
    return a->array == b->array && !a->array->is_hidden && (a->is_write || b->is_write);
}

isl_map *dependence_conflicts(const NestModel *model, const Access *source, const Access *sink)
{
    isl_map *pairs = isl_map_apply_range(isl_map_copy(source->relation),
                                         isl_map_reverse(isl_map_copy(sink->relation)));
    return isl_map_intersect_params(pairs, isl_set_copy(model->context));
}

isl_map *dependence_reaching(const NestModel *model, const Access *store, const Access *read)
{
    return isl_map_subtract(dependence_conflicts(model, store, read),
                            isl_map_reverse(dependence_order(read->statement, store->statement)));
}

isl_map *dependence_between(NestModel *model, const ModelStatement *source,
                            const ModelStatement *sink)
{
    const int count = model->statements.count;
    if (!model->dependences)
        model->dependences = ARENA_ARRAY(model->arena, isl_map *, count * count);
    isl_map **slot = &model->dependences[source->index * count + sink->index];
    if (*slot)
        return *slot;
    g_autoptr(isl_map) all = all_pairs(source, sink);
    isl_map *pairs = isl_map_empty(isl_map_get_space(all));
    for (int i = 0; i < source->accesses.count; i++)
        for (int j = 0; j < sink->accesses.count; j++)
            if (may_conflict(source->accesses.items[i], sink->accesses.items[j]))
                pairs = isl_map_union(pairs, dependence_conflicts(model, source->accesses.items[i],
                                                                  sink->accesses.items[j]));
    if (isl_map_plain_is_empty(pairs) != isl_bool_true)
        pairs = isl_map_coalesce(
            isl_map_intersect(isl_map_coalesce(pairs), dependence_order(source, sink)));
    *slot = model_keep_map(model, pairs);
    return *slot;
}

static bool is_in_callee(const Access *access)
{
    return access->expr && access->expr->kind == EXPR_CALL;
}

static const char *access_text(const NestModel *model, const Access *access)
{
    Arena *arena = model->site.unit->arena;
    if (!access->expr)
        return model_array_name(model, access->array);
    if (is_in_callee(access))
        return arena_printf(arena, "%s' in '%s", model_array_name(model, access->array),
                            expr_describe(arena, access->expr->operands.items[0]));
    return expr_describe(arena, access->expr);
}

/* A pass may have put the access into a statement of its own making. */
static int line_of(const Access *access)
{
    return span_line(access->stmt->span.source || !access->expr ? access->stmt->span
                                                                : access->expr->span);
}

static bool is_section(const Access *access)
{
    return access->expr && access->expr->kind == EXPR_ELEMENT && access->expr->type->rank > 0;
}

/* Only what would take this dependence away. A generator's seed is no sum, and no temporary. */
static const char *advise_on_scalar(const NestModel *model, const Access *access)
{
    const Unit *unit = model->site.unit;
    const Symbol *symbol = access->array->rank == 0 && !access->array->is_pointee
                               ? expr_variable(access->array->base)
                               : NULL;
    if (!symbol || access->statement->depth == 0)
        return "";
    const Stmt *body = access->statement->loops[0]->body;
    const AccumulatorList sums = reduction_find_all(unit, body);
    for (int i = 0; i < sums.count; i++)
        if (sums.items[i].reduction.symbol == symbol)
            return symbol->type->kind == TYPE_INTEGER
                       ? "; it is a reduction"
                       : "; it is a reduction (--reassociate lets its terms be reordered)";
    return dependence_can_be_private(&model->site, body, symbol)
               ? "; it is a temporary, of which the pass 'expand' gives each iteration its own"
               : "";
}

static const Refusal *dependence_refusal(const NestModel *model, const Access *source,
                                         const Access *sink, const char *outcome)
{
    const char *advice = "";
    if (source->may_spill || sink->may_spill)
        advice = "; a subscript may run past its row, so any element may be meant";
    else if (is_section(source) || is_section(sink))
        advice = "; a section counts as any of the elements along it";
    else if (!source->is_bounded || !sink->is_bounded)
        advice = "; a subscript is not linear in the counters, so any element may be meant";
    else if (!is_in_callee(source) && !is_in_callee(sink))
        advice = advise_on_scalar(model, source);
    Span span = sink->expr && sink->expr->span.source ? sink->expr->span : sink->stmt->span;
    return refusal_new(model->site.unit->arena, span, "dependence",
                       "'%s' is %s here after '%s' is %s on line %d, %s%s",
                       access_text(model, sink), sink->is_write ? "written" : "read",
                       access_text(model, source), source->is_write ? "written" : "read",
                       line_of(source), outcome, advice);
}

const Refusal *dependence_explain(NestModel *model, const ModelStatement *source,
                                  const ModelStatement *sink, isl_map *pairs, const char *outcome)
{
    g_autoptr(isl_map) owned = pairs;
    for (int i = source->accesses.count - 1; i >= 0; i--)
        for (int j = 0; j < sink->accesses.count; j++) {
            const Access *a = source->accesses.items[i], *b = sink->accesses.items[j];
            if (may_conflict(a, b) && !poly_map_is_empty(isl_map_intersect(
                                          dependence_conflicts(model, a, b), isl_map_copy(owned))))
                return model_refusal(model) ? model->refusal
                                            : dependence_refusal(model, a, b, outcome);
        }
    return refusal_new(model->site.unit->arena, sink->stmt->span, "dependence",
                       "this statement depends on line %d, %s", span_line(source->stmt->span),
                       outcome);
}

static Direction direction_of(isl_map *pairs, const ModelLoop *loop)
{
    Direction direction = {
        .may_be_later = !poly_map_is_empty(going(isl_map_copy(pairs), loop, true)),
        .may_be_earlier = !poly_map_is_empty(going(isl_map_copy(pairs), loop, false)),
        .may_be_same = !poly_map_is_empty(
            isl_map_equate(isl_map_copy(pairs), isl_dim_in, loop->depth, isl_dim_out, loop->depth)),
    };
    if (direction.may_be_later + direction.may_be_earlier + direction.may_be_same != 1)
        return direction;
    g_autoptr(isl_set) both = isl_set_flatten(isl_map_wrap(isl_map_copy(pairs)));
    isl_pw_aff *moved =
        isl_pw_aff_sub(poly_dimension(both, isl_map_dim(pairs, isl_dim_in) + loop->depth),
                       poly_dimension(both, loop->depth));
    int64_t distance = 0;
    direction.has_distance =
        direction.may_be_same
            ? (isl_pw_aff_free(moved), true)
            : poly_is_fixed(isl_pw_aff_intersect_domain(moved, isl_set_copy(both)), &distance) &&
                  distance % loop->step == 0;
    direction.distance = distance / loop->step;
    return direction;
}

static void list_pair(NestModel *model, const Access *source, const Access *sink, bool runs_first,
                      bool is_shallow, Dependences *result)
{
    Arena *arena = model->site.unit->arena;
    const ModelStatement *from = source->statement;
    const int common = model_common_depth(from, sink->statement);
    g_autoptr(isl_map) pairs = dependence_conflicts(model, source, sink);
    const int levels = is_shallow && common > 1 ? 1 : common + runs_first;
    for (int level = MAX(0, source->array->declared_depth); level < levels; level++) {
        g_autoptr(isl_map) part = level < common
                                      ? carried_by(isl_map_copy(pairs), from->loops[level])
                                      : dependence_within(isl_map_copy(pairs), common);
        if (isl_map_is_empty(part) != isl_bool_false)
            continue;
        Dependence dependence = {
            .kind = !source->is_write ? DEPENDENCE_ANTI
                    : sink->is_write  ? DEPENDENCE_OUTPUT
                                      : DEPENDENCE_FLOW,
            .variable = source->array->base,
            .source_stmt = source->stmt,
            .sink_stmt = sink->stmt,
            .source_access = source->expr,
            .sink_access = sink->expr,
            .carrier = level < common ? level : -1,
            .is_exact = source->is_certain && sink->is_certain,
        };
        for (int i = 0; i < common; i++)
            VECTOR_PUSH(arena, &dependence.directions, direction_of(part, from->loops[i]));
        VECTOR_PUSH(arena, &result->list, dependence);
    }
}

/* A shallow list leaves out what belongs to inner loops. */
static Dependences list_all(NestModel *model, bool is_shallow)
{
    Dependences result = {0};
    for (int i = 0; i < model->accesses.count && !model_refusal(model); i++)
        for (int j = 0; j < model->accesses.count; j++) {
            const Access *source = model->accesses.items[i], *sink = model->accesses.items[j];
            if (!source->statement || !sink->statement || !may_conflict(source, sink))
                continue;
            /* A loop that is not affine lies inside one statement, and may run its parts in any
             * order. */
            bool repeats =
                source->statement == sink->statement && stmt_loop_depth(source->statement->stmt);
            list_pair(model, source, sink,
                      repeats || (i < j && (source->stmt != sink->stmt ||
                                            source->statement != sink->statement)),
                      is_shallow, &result);
        }
    if (!model_refusal(model))
        result.needs = needs_guard(model);
    return model_refusal(model) ? (Dependences){.refusal = model->refusal} : result;
}

Dependences dependence_list(Analysis *analysis, const Site *site)
{
    g_autoptr(NestModel) model = model_build_with_calls(analysis, site, MODEL_AS_WRITTEN);
    return list_all(model, false);
}

bool dependence_can_be_private(const Site *loop, const Stmt *body, const Symbol *symbol)
{
    /* A callee that names the variable would not see the copy. */
    if (symbol->kind == SYMBOL_GLOBAL && effects_of_stmt(loop->unit, body).touching_call)
        return false;
    return type_is_scalar(symbol->type) && !symbol->is_exposed && !symbol->overlay &&
           !liveness_reads_first(loop->unit, body, symbol) && !liveness_after(loop, symbol);
}

static bool is_privatizable(const NestModel *model, const Array *array)
{
    const Symbol *symbol =
        array->is_pointee || array->steps.count ? NULL : expr_variable(array->base);
    return symbol && dependence_can_be_private(&model->site, model->loops.items[0]->body, symbol);
}

static const Refusal *find_carried(NestModel *model, const Array *array)
{
    for (int i = 0; i < model->accesses.count; i++)
        for (int j = 0; j < model->accesses.count; j++) {
            const Access *source = model->accesses.items[model->accesses.count - 1 - i],
                         *sink = model->accesses.items[j];
            if (source->array == array && may_conflict(source, sink) &&
                !poly_map_is_empty(
                    carried_by(dependence_conflicts(model, source, sink), model->loops.items[0])))
                return dependence_refusal(model, source, sink, "in an earlier iteration");
        }
    return NULL;
}

static const Refusal *find_live_counter(const NestModel *model)
{
    for (int i = 1; i < model->loops.count; i++) {
        const ModelLoop *loop = model->loops.items[i];
        if (!loop->declares_counter && liveness_after(&model->site, loop->counter))
            return refusal_new(model->site.unit->arena, loop->stmt->span, "counter-used",
                               "the counter '%s' is read after the loop", loop->counter->name);
    }
    return NULL;
}

static Independence prove_independence(NestModel *model)
{
    const Site *site = &model->site;
    if (model->refusal)
        return (Independence){.refusal = model->refusal};
    Independence result = {.refusal = find_live_counter(model)};
    for (int i = 0; i < model->arrays.count && !result.refusal; i++) {
        const Array *array = model->arrays.items[i];
        if (!array->is_written || array->declared_depth > 0)
            continue;
        if (is_privatizable(model, array))
            symbol_list_add(site->unit->arena, &result.privates, expr_variable(array->base));
        else
            result.refusal = find_carried(model, array);
    }
    if (!result.refusal)
        result.needs = needs_guard(model);
    return model_refusal(model) ? (Independence){.refusal = model->refusal} : result;
}

/* A dependence through an array that is certain, and the same at every size. */
static const char *contradict_independence(NestModel *model)
{
    Arena *arena = model->site.unit->arena;
    const Dependences all = list_all(model, true);
    for (int i = 0; i < all.list.count; i++) {
        const Dependence *one = &all.list.items[i];
        if (one->is_exact && one->carrier == 0 && one->directions.items[0].has_distance &&
            one->source_access && one->sink_access && !expr_variable(one->sink_access))
            return arena_printf(arena, "'%s' is the '%s' of an earlier iteration",
                                expr_describe(arena, one->sink_access),
                                expr_describe(arena, one->source_access));
    }
    const Expr *call = effects_of_stmt(model->site.unit, model->site.stmt).unknown_call;
    return call && call->kind == EXPR_CALL && library_is_named(call, LIBRARY_RANDOM) &&
                   barrier_library_action(model->site.unit, call)
               ? barrier_refusal(model->site.unit, call)->message
               : NULL;
}

/* The user's assertion covers memory and calls; whet still checks scalars and jumps. It holds only
 * for a loop that is still the user's text. */
static bool is_assumed_independent(NestModel *model, SymbolList *privates)
{
    const Site *site = &model->site;
    const char *counter = site->stmt->as.loop.counter->name;
    Fact *fact = facts_find(site->unit, FACT_INDEPENDENT, site->stmt->span, counter, NULL);
    if (!fact || site->stmt->text != TEXT_VERBATIM)
        return false;
    const char *subject = arena_printf(site->unit->arena, "%d", site->stmt->span.begin);
    if (!facts_is_judged(fact, subject))
        facts_judge(fact, subject, contradict_independence(model));
    const Stmt *body = site->stmt->as.loop.body;
    const Effects effects = effects_of_stmt(site->unit, body);
    if (effects.jump || effects.opaque)
        return false;
    for (int i = 0; i < effects.writes.count; i++) {
        const Symbol *symbol = effects.writes.items[i];
        if (symbol->type->kind == TYPE_ARRAY || stmt_declares(body, symbol))
            continue;
        if (symbol == site->stmt->as.loop.counter || !dependence_can_be_private(site, body, symbol))
            return false;
        symbol_list_add(site->unit->arena, privates, symbol);
    }
    return facts_rely_on(fact, subject);
}

static Independence independence_of(NestModel *model)
{
    const Site *site = &model->site;
    Independence proven = prove_independence(model), stated = {0};
    bool may_be_stated = site->unit->facts.count > 0 && site->stmt->kind == STMT_LOOP;
    return proven.refusal && may_be_stated && is_assumed_independent(model, &stated.privates)
               ? stated
               : proven;
}

Independence dependence_of_iterations(Analysis *analysis, const Site *site)
{
    g_autoptr(NestModel) model = model_build_with_calls(analysis, site, MODEL_AS_WRITTEN);
    return independence_of(model);
}

Independence dependence_of_loop(Analysis *analysis, const Site *site, Dependences *own)
{
    g_autoptr(NestModel) model = model_build_with_calls(analysis, site, MODEL_AS_WRITTEN);
    const Independence independence = independence_of(model);
    *own = list_all(model, true);
    return independence;
}
