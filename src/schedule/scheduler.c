/* Orders that isl's scheduler finds. */
#include "schedule/scheduler.h"

#include "model/dataflow.h"
#include "model/pairs.h"
#include "model/stride.h"

#include <isl/options.h>

/* Keeps skew factors small, and the search for them short. */
enum { LARGEST_COEFFICIENT = 4, LARGEST_SHIFT = 20 };

enum { MOST_STATEMENTS = 24 };

/* The dependences without those that follow from others, which the scheduler is far quicker on. */
static isl_union_map *direct_dependences(NestModel *model)
{
    const Order source = order_of_source(model);
    g_autoptr(isl_schedule) order = order_schedule(&source);
    const AccessRelations relations = dataflow_relations(model, NULL);
    g_autoptr(isl_union_map) all = isl_union_map_union(isl_union_map_copy(relations.reads),
                                                       isl_union_map_copy(relations.writes));
    isl_union_map *pairs =
        dataflow_pairs(&relations, relations.reads, relations.writes, order, NULL);
    return isl_union_map_coalesce(
        isl_union_map_union(pairs, dataflow_pairs(&relations, relations.writes, all, order, NULL)));
}

static isl_schedule *compute(NestModel *model, Fusion fusion)
{
    isl_union_set *domain = isl_union_set_empty_ctx(model->isl);
    for (int i = 0; i < model->statements.count; i++)
        domain = isl_union_set_add_set(
            domain, isl_set_remove_divs(isl_set_copy(model->statements.items[i]->domain)));
    /* Strides and parities make the scheduler's results worse, and more dependences are always
     * safe. */
    isl_union_map *pairs =
        isl_union_map_coalesce(isl_union_map_remove_divs(direct_dependences(model)));
    isl_options_set_schedule_serialize_sccs(model->isl, fusion == FUSE_LEAST);
    isl_options_set_schedule_maximize_band_depth(model->isl, 1);
    isl_options_set_schedule_maximize_coincidence(model->isl, fusion != FUSE_LEAST);
    isl_options_set_schedule_outer_coincidence(model->isl, fusion == FUSE_PARALLEL);
    isl_options_set_schedule_treat_coalescing(model->isl, 0);
    isl_options_set_schedule_max_coefficient(model->isl, LARGEST_COEFFICIENT);
    isl_options_set_schedule_max_constant_term(model->isl, LARGEST_SHIFT);
    isl_schedule_constraints *constraints = isl_schedule_constraints_on_domain(domain);
    constraints = isl_schedule_constraints_set_context(constraints, isl_set_copy(model->context));
    constraints = isl_schedule_constraints_set_validity(constraints, isl_union_map_copy(pairs));
    if (fusion != FUSE_LEAST)
        constraints =
            isl_schedule_constraints_set_coincidence(constraints, isl_union_map_copy(pairs));
    return isl_schedule_constraints_compute_schedule(
        isl_schedule_constraints_set_proximity(constraints, pairs));
}

static bool passes_filter(isl_schedule_node *filter, const ModelStatement *statement)
{
    g_autoptr(isl_union_set) kept = isl_schedule_node_filter_get_filter(filter);
    return !poly_is_empty(isl_union_set_extract_set(kept, isl_set_get_space(statement->domain)));
}

static void read_band(NestModel *model, isl_schedule_node *node, Placement *placement, Band *band)
{
    g_autoptr(isl_multi_union_pw_aff) rows = isl_schedule_node_band_get_partial_schedule(node);
    const int count = isl_schedule_node_band_n_member(node);
    if (!band->count && count > 1 && isl_schedule_node_band_get_permutable(node) == isl_bool_true)
        *band = (Band){placement->depth, count};
    for (int i = 0; i < count && placement->depth < MODEL_MAX_DEPTH; i++) {
        isl_union_pw_aff *row = isl_multi_union_pw_aff_get_at(rows, i);
        isl_space *space = isl_space_add_dims(
            isl_space_from_domain(isl_set_get_space(placement->statement->domain)), isl_dim_out, 1);
        isl_pw_aff *value = isl_union_pw_aff_extract_pw_aff(
            row, isl_space_align_params(space, isl_union_pw_aff_get_space(row)));
        isl_union_pw_aff_free(row);
        order_insert(placement, placement->depth, order_row(model, value, NULL, SHAPE_ANY), 0);
    }
}

/* Follows one statement down the tree. The choices at nested sequences make one key, because they
 * are numbered in the order in which a walk of the whole tree meets them. */
static void read_placement(NestModel *model, isl_schedule *schedule, Placement *placement,
                           Band *band)
{
    g_autoptr(isl_schedule_node) node = isl_schedule_get_root(schedule);
    int weight = MODEL_MAX_STATEMENTS * MODEL_MAX_STATEMENTS * MODEL_MAX_STATEMENTS;
    while (isl_schedule_node_has_children(node) == isl_bool_true) {
        enum isl_schedule_node_type type = isl_schedule_node_get_type(node);
        int child = 0;
        if (type == isl_schedule_node_band) {
            read_band(model, node, placement, band);
            weight = MODEL_MAX_STATEMENTS * MODEL_MAX_STATEMENTS * MODEL_MAX_STATEMENTS;
        }
        if (type == isl_schedule_node_sequence || type == isl_schedule_node_set) {
            for (; child + 1 < isl_schedule_node_n_children(node); child++) {
                g_autoptr(isl_schedule_node) filter = isl_schedule_node_get_child(node, child);
                if (passes_filter(filter, placement->statement))
                    break;
            }
            placement->keys[placement->depth] += child * weight;
            weight /= MODEL_MAX_STATEMENTS;
        }
        node = isl_schedule_node_child(node, child);
    }
    placement->keys[placement->depth] += placement->statement->index;
}

Scheduled scheduler_run(NestModel *model, Fusion fusion)
{
    Scheduled result = {.order.model = model,
                        .bands = ARENA_ARRAY(model->arena, Band, model->statements.count)};
    if (model->statements.count > MOST_STATEMENTS)
        isl_ctx_set_error(model->isl, isl_error_quota);
    g_autoptr(isl_schedule) schedule = model_refusal(model) ? NULL : compute(model, fusion);
    for (int i = 0; i < model->statements.count; i++) {
        ModelStatement *statement = model->statements.items[i];
        Placement placement = {.statement = statement, .part = statement->domain};
        if (poly_is_empty(isl_set_intersect_params(isl_set_copy(statement->domain),
                                                   isl_set_copy(model->context))))
            placement.keys[0] = -1 - i;
        else
            read_placement(model, schedule, &placement, &result.bands[i]);
        VECTOR_PUSH(model->arena, &result.order.placements, placement);
    }
    return result;
}

/* Whether no dependence between two placements runs backward along a row of their band. */
static bool runs_forward(const Order *order, int from, int to, Band band, int member)
{
    const Placement *source = &order->placements.items[from], *sink = &order->placements.items[to];
    const int level = band.first + member;
    return poly_map_is_empty(
        isl_map_intersect(order_open_pairs(order, source, sink, band.first),
                          poly_greater(source->rows[level].value, sink->rows[level].value)));
}

static bool all_run_forward(const Order *order, int level)
{
    for (int i = 0; i < order->placements.count; i++)
        for (int j = 0; j < order->placements.count; j++)
            if (!runs_forward(order, i, j, (Band){0}, level))
                return false;
    return true;
}

const Refusal *scheduler_check(const Scheduled *scheduled)
{
    const Order *order = &scheduled->order;
    const Refusal *refusal = order_check(order, "which the scheduler's order would reverse");
    for (int i = 0; i < order->placements.count && !refusal; i++)
        for (int j = 0; j < order->placements.count; j++)
            for (int member = 0;
                 scheduler_shares_band(scheduled, i, j) && member < scheduled->bands[i].count;
                 member++)
                if (!runs_forward(order, i, j, scheduled->bands[i], member))
                    isl_ctx_set_error(order->model->isl, isl_error_quota);
    return refusal ? refusal : model_refusal(order->model);
}

Scheduled scheduler_keep(NestModel *model)
{
    Scheduled result = {order_of_source(model),
                        ARENA_ARRAY(model->arena, Band, model->statements.count)};
    int count = 0;
    while (count < model_perfect_depth(model) && all_run_forward(&result.order, count))
        count++;
    for (int i = 0; count > 1 && i < model->statements.count; i++)
        result.bands[i].count = count;
    return result;
}

bool scheduler_shares_band(const Scheduled *scheduled, int a, int b)
{
    const Band band = scheduled->bands[a];
    if (!band.count || band.count != scheduled->bands[b].count ||
        band.first != scheduled->bands[b].first)
        return false;
    for (int i = 0; i <= band.first; i++)
        if (scheduled->order.placements.items[a].keys[i] !=
            scheduled->order.placements.items[b].keys[i])
            return false;
    return true;
}

int scheduler_best_inner(const Scheduled *scheduled, int placement)
{
    const Order *order = &scheduled->order;
    const Band band = scheduled->bands[placement];
    int best = band.count - 1;
    int64_t least = INT64_MAX;
    for (int member = band.count - 1; member >= 0; member--) {
        int64_t cost = 0;
        for (int i = 0; i < order->placements.count; i++) {
            const Placement *other = &order->placements.items[i];
            int loop = scheduler_shares_band(scheduled, placement, i)
                           ? order_leading_loop(other->statement, &other->rows[band.first + member])
                           : -1;
            if (loop >= 0)
                cost += (int64_t)stride_inner_cost(order->model, other->statement, loop)
                        << (4 * other->statement->depth);
        }
        if (cost < least) {
            least = cost;
            best = member;
        }
    }
    return best;
}

void scheduler_sink_row(Placement *placement, Band band, int member)
{
    const Row row = placement->rows[band.first + member];
    for (int i = band.first + member; i + 1 < band.first + band.count; i++)
        placement->rows[i] = placement->rows[i + 1];
    placement->rows[band.first + band.count - 1] = row;
}
