/* Orders of statement instances: editing, checking, and turning into isl's schedule trees. */
#include "schedule/order.h"

#include "base/diag.h"
#include "model/needs.h"
#include "model/pairs.h"
#include "schedule/generate.h"

#include <string.h>

const Refusal *order_refuse_depth(const Site *site, int64_t height)
{
    const int depth = stmt_loop_depth(site->stmt);
    if (depth < 2)
        return refusal_new(site->unit->arena, site->stmt->span, "too-shallow",
                           "needs two nested loops");
    if (height && depth != height)
        return refusal_new(site->unit->arena, site->stmt->span, "not-applicable",
                           "this nest is not %d loops deep", (int)height);
    return NULL;
}

Row order_row(NestModel *model, isl_pw_aff *value, const char *name, LoopShape shape)
{
    return (Row){.value = model_keep_value(model, value), .name = name, .shape = shape};
}

Placement order_source_placement(NestModel *model, ModelStatement *statement)
{
    Placement placement = {
        .statement = statement, .part = statement->domain, .depth = statement->depth};
    for (int i = 0; i < statement->depth; i++) {
        placement.keys[i] = statement->loops[i]->serial;
        placement.rows[i] = order_row(model, model_progress(statement, i), NULL, SHAPE_ANY);
    }
    placement.keys[statement->depth] = statement->serial;
    return placement;
}

Order order_of_source(NestModel *model)
{
    Order order = {.model = model};
    for (int i = 0; i < model->statements.count; i++)
        VECTOR_PUSH(model->arena, &order.placements,
                    order_source_placement(model, model->statements.items[i]));
    return order;
}

Order order_copy(const Order *order)
{
    Order copy = *order;
    copy.placements.items = arena_copy(order->model->arena, order->placements.items,
                                       sizeof(Placement) * (size_t)order->placements.count);
    copy.placements.capacity = 0;
    return copy;
}

void order_insert(Placement *placement, int level, Row row, int inner_key)
{
    ASSERT(placement->depth < ORDER_MAX_DEPTH && level <= placement->depth);
    for (int i = placement->depth; i > level; i--) {
        placement->keys[i + 1] = placement->keys[i];
        placement->rows[i] = placement->rows[i - 1];
    }
    placement->rows[level] = row;
    placement->keys[level + 1] = inner_key;
    placement->depth++;
}

void order_append(Placement *placement, const Placement *tail, int level)
{
    placement->keys[placement->depth] = tail->keys[level];
    for (int i = level; i < tail->depth; i++)
        order_insert(placement, placement->depth, tail->rows[i], tail->keys[i + 1]);
}

static isl_map *pairs_between(const Order *order, const Placement *source, const Placement *sink)
{
    isl_map *pairs =
        isl_map_copy(dependence_between(order->model, source->statement, sink->statement));
    if (source->part != source->statement->domain)
        pairs = isl_map_intersect_domain(pairs, isl_set_copy(source->part));
    return sink->part == sink->statement->domain
               ? pairs
               : isl_map_intersect_range(pairs, isl_set_copy(sink->part));
}

static bool share_loop(const Placement *a, const Placement *b, int level)
{
    return level < a->depth && level < b->depth && a->keys[level] == b->keys[level];
}

isl_map *order_open_pairs(const Order *order, const Placement *source, const Placement *sink,
                          int level)
{
    isl_map *pairs = pairs_between(order, source, sink);
    for (int i = 0; i < level; i++) {
        if (!share_loop(source, sink, i))
            return isl_map_subtract(pairs, isl_map_copy(pairs));
        pairs = isl_map_intersect(pairs, poly_same(source->rows[i].value, sink->rows[i].value));
    }
    return pairs;
}

/* Tiles and strips have rows with a division, and each such row makes isl much slower. */
static bool divides(const Row *row)
{
    g_autoptr(isl_map) graph = isl_map_from_pw_aff(isl_pw_aff_copy(row->value));
    g_autoptr(isl_map) plain = isl_map_remove_divs(isl_map_copy(graph));
    return isl_pw_aff_isa_aff(row->value) != isl_bool_true ||
           isl_map_plain_is_equal(graph, plain) != isl_bool_true;
}

/* Some of the pairs that the order reverses, or NULL. A rough answer does not drop the pairs that a
 * row with a division has put in order, so only its NULL can be trusted. */
static isl_map *reversed_among(isl_map *all, const Placement *source, const Placement *sink,
                               bool is_rough)
{
    g_autoptr(isl_map) pairs = all;
    int level = 0;
    for (; share_loop(source, sink, level); level++) {
        if (isl_map_is_empty(pairs) == isl_bool_true)
            return NULL;
        isl_pw_aff *before = source->rows[level].value, *after = sink->rows[level].value;
        g_autoptr(isl_map) backward =
            isl_map_intersect(isl_map_copy(pairs), poly_greater(before, after));
        if (isl_map_is_empty(backward) != isl_bool_true)
            return g_steal_pointer(&backward);
        if (!is_rough || !divides(&source->rows[level]))
            pairs = isl_map_intersect(pairs, poly_same(before, after));
    }
    bool is_ordered = source->keys[level] < sink->keys[level];
    return is_ordered || isl_map_is_empty(pairs) == isl_bool_true ? NULL : g_steal_pointer(&pairs);
}

/* The dependences from one placement to another that the order reverses, or some of them. */
static isl_map *reversed(const Order *order, const Placement *source, const Placement *sink)
{
    bool has_division = false;
    for (int level = 0; !has_division && share_loop(source, sink, level); level++)
        has_division = divides(&source->rows[level]);
    if (has_division) {
        isl_map *all = dependence_between(order->model, source->statement, sink->statement);
        g_autoptr(isl_map) suspects = reversed_among(isl_map_copy(all), source, sink, true);
        if (!suspects)
            return NULL;
    }
    return reversed_among(pairs_between(order, source, sink), source, sink, false);
}

const Refusal *order_check(const Order *order, const char *outcome)
{
    for (int i = 0; i < order->placements.count; i++)
        for (int j = 0; j < order->placements.count && !model_refusal(order->model); j++) {
            const Placement *source = &order->placements.items[i],
                            *sink = &order->placements.items[j];
            isl_map *pairs = reversed(order, source, sink);
            if (pairs)
                return dependence_explain(order->model, source->statement, sink->statement, pairs,
                                          outcome);
        }
    return model_refusal(order->model);
}

static isl_schedule *schedule_level(const Placement **placements, int count, int level);

static isl_schedule *schedule_loop(const Placement **placements, int count, int level)
{
    static const enum isl_ast_loop_type types[] = {isl_ast_loop_default, isl_ast_loop_atomic,
                                                   isl_ast_loop_separate, isl_ast_loop_unroll};
    isl_union_pw_aff *row =
        isl_union_pw_aff_empty(isl_space_params(isl_set_get_space(placements[0]->part)));
    LoopShape shape = SHAPE_ANY;
    for (int i = 0; i < count; i++) {
        const Placement *placement = placements[i];
        isl_pw_aff *value = isl_pw_aff_copy(placement->rows[level].value);
        if (placement->part != placement->statement->domain)
            value = isl_pw_aff_intersect_domain(value, isl_set_copy(placement->part));
        row = isl_union_pw_aff_union_add(row, isl_union_pw_aff_from_pw_aff(value));
        shape = MAX(shape, placement->rows[level].shape);
    }
    g_autoptr(isl_schedule) schedule = isl_schedule_insert_partial_schedule(
        schedule_level(placements, count, level + 1),
        isl_multi_union_pw_aff_from_union_pw_aff(isl_union_pw_aff_coalesce(row)));
    g_autoptr(isl_schedule_node) band = isl_schedule_node_child(isl_schedule_get_root(schedule), 0);
    band = isl_schedule_node_band_member_set_ast_loop_type(band, 0, types[shape]);
    return isl_schedule_node_get_schedule(band);
}

static gint compare_keys(gconstpointer a, gconstpointer b, gpointer level)
{
    const Placement *x = *(const Placement *const *)a, *y = *(const Placement *const *)b;
    int at = GPOINTER_TO_INT(level);
    return x->keys[at] != y->keys[at] ? (x->keys[at] < y->keys[at] ? -1 : 1)
                                      : (x->depth > at) - (y->depth > at);
}

static isl_schedule *schedule_level(const Placement **placements, int count, int level)
{
    g_qsort_with_data((const void *)placements, count, sizeof(const Placement *), compare_keys,
                      GINT_TO_POINTER(level));
    isl_schedule *schedule = NULL;
    for (int first = 0, end = 1; first < count; first = end++) {
        while (end < count && share_loop(placements[first], placements[end], level))
            end++;
        isl_schedule *next = placements[first]->depth > level
                                 ? schedule_loop(placements + first, end - first, level)
                                 : isl_schedule_from_domain(isl_union_set_from_set(
                                       isl_set_copy(placements[first]->part)));
        schedule = first ? isl_schedule_sequence(schedule, next) : next;
    }
    return schedule;
}

isl_schedule *order_schedule(const Order *order)
{
    const Placement **placements =
        ARENA_ARRAY(order->model->arena, const Placement *, order->placements.count);
    for (int i = 0; i < order->placements.count; i++)
        placements[i] = &order->placements.items[i];
    return schedule_level(placements, order->placements.count, 0);
}

static bool places_once(const Order *order, const ModelStatement *statement)
{
    isl_set *context = order->model->context;
    g_autoptr(isl_set) placed = isl_set_empty(isl_set_get_space(statement->domain));
    for (int i = 0; i < order->placements.count; i++) {
        const Placement *placement = &order->placements.items[i];
        if (placement->statement != statement)
            continue;
        isl_set *part =
            isl_set_intersect_params(isl_set_copy(placement->part), isl_set_copy(context));
        const bool is_new = isl_set_is_disjoint(placed, part) == isl_bool_true;
        placed = isl_set_union(placed, part);
        if (!is_new)
            return false;
    }
    g_autoptr(isl_set) all =
        isl_set_intersect_params(isl_set_copy(statement->domain), isl_set_copy(context));
    return isl_set_is_equal(placed, all) == isl_bool_true;
}

static const Refusal *check_whole(const Order *order, const char *outcome)
{
    NestModel *model = order->model;
    const Refusal *refusal = order_check(order, outcome);
    for (int i = 0; i < model->statements.count && !refusal; i++)
        if (!places_once(order, model->statements.items[i]))
            refusal = refusal_new(model->site.unit->arena, model->statements.items[i]->stmt->span,
                                  "dependence",
                                  "the new order would not run each instance of this exactly once");
    return model_refusal(model) ? model->refusal : refusal;
}

static Verdict with_guard(NestModel *model, const Stmt *loops, const char *summary)
{
    Verdict verdict = {.replacement = loops, .summary = summary};
    if (!model_refusal(model))
        verdict.needs = needs_guard(model);
    return model_refusal(model) ? (Verdict){.refusal = model->refusal} : verdict;
}

Verdict order_accept(const Order *order, const char *outcome, const char *format, ...)
{
    const Refusal *refusal = check_whole(order, outcome);
    if (refusal)
        return (Verdict){.refusal = refusal};
    va_list arguments;
    va_start(arguments, format);
    const char *summary = arena_vprintf(order->model->site.unit->arena, format, arguments);
    va_end(arguments);
    return with_guard(order->model, generate_loops(order), summary);
}

Verdict order_accept_loops(const Order *order, const char *outcome, const Stmt *loops,
                           const char *summary)
{
    const Refusal *refusal = check_whole(order, outcome);
    return refusal ? (Verdict){.refusal = refusal} : with_guard(order->model, loops, summary);
}

int order_leading_loop(const ModelStatement *statement, const Row *row)
{
    int depth = statement->depth - 1;
    while (depth >= 0 &&
           isl_pw_aff_involves_dims(row->value, isl_dim_in, (unsigned)depth, 1) != isl_bool_true)
        depth--;
    return depth;
}
