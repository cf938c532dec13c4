/* What becomes of the source's counters when new loops replace its own. */
#include "effects/liveness.h"
#include "il/build.h"
#include "model/needs.h"
#include "model/render.h"
#include "schedule/generate.h"

/* Every value that the loop gives its counter, as [when it does so, the value]. */
static isl_set *values_in_time(const ModelLoop *loop)
{
    isl_set *space = loop->domain;
    isl_set *entered = isl_set_add_dims(isl_set_copy(loop->entered), isl_dim_set, 1);
    entered = isl_set_intersect(entered, isl_pw_aff_eq_set(poly_dimension(space, loop->depth),
                                                           isl_pw_aff_copy(loop->first)));
    isl_set *all = NULL;
    for (int is_stepped = 0; is_stepped < 2; is_stepped++) {
        const ModelLoop *around[MODEL_MAX_DEPTH] = {0};
        for (const ModelLoop *outer = loop; outer; outer = outer->outer)
            around[outer->depth] = outer;
        isl_pw_aff *value =
            poly_offset(poly_dimension(space, loop->depth), is_stepped * loop->step);
        isl_map *time = isl_map_from_domain(is_stepped ? isl_set_copy(loop->domain) : entered);
        for (int i = 0; i < MODEL_MAX_DEPTH; i++) {
            isl_pw_aff *when = !around[i]         ? poly_constant(space, 0)
                               : i == loop->depth ? isl_pw_aff_copy(value)
                                                  : poly_dimension(space, i);
            time = isl_map_flat_range_product(
                time, isl_map_from_pw_aff(poly_constant(space, around[i] ? around[i]->serial : 0)));
            time = isl_map_flat_range_product(
                time, isl_map_from_pw_aff(around[i] && around[i]->step < 0 ? isl_pw_aff_neg(when)
                                                                           : when));
        }
        isl_set *values =
            isl_map_range(isl_map_flat_range_product(time, isl_map_from_pw_aff(value)));
        all = all ? isl_set_union(all, values) : values;
    }
    return all;
}

/* The counter's value after the nest, for the sizes at which the nest sets it. */
static isl_pw_aff *last_value(const NestModel *model, const Symbol *counter)
{
    isl_set *values = NULL;
    for (int i = 0; i < model->loops.count; i++)
        if (model->loops.items[i]->counter == counter) {
            isl_set *own = values_in_time(model->loops.items[i]);
            values = values ? isl_set_union(values, own) : own;
        }
    values = isl_set_lexmax(isl_set_intersect_params(values, isl_set_copy(model->context)));
    return isl_pw_aff_coalesce(isl_set_dim_max(values, 2 * MODEL_MAX_DEPTH));
}

static bool is_read_later(const NestModel *model, const ModelLoop *loop)
{
    return !loop->declares_counter && !stmt_declares(model->site.stmt, loop->counter) &&
           liveness_after(&model->site, loop->counter);
}

const Stmt *generate_last_values(NestModel *model)
{
    Arena *arena = model->site.unit->arena;
    SymbolList live = {0};
    for (int i = 0; i < model->loops.count; i++) {
        const ModelLoop *loop = model->loops.items[i];
        if (!is_read_later(model, loop))
            continue;
        if (loop->stmt->kind == STMT_WHILE && !loop->stmt->as.repeat.next && !model->refusal)
            model->refusal =
                refusal_new(arena, loop->stmt->span, "counter-used",
                            "the counter '%s' is read after the loop; declare it in the loop",
                            loop->counter->name);
        symbol_list_add(model->arena, &live, loop->counter);
    }
    if (!live.count)
        return NULL;
    needs_limit_sizes(model);
    Stmt *assignments = build_sequence(arena, NULL, 0);
    for (int i = 0; i < live.count; i++) {
        isl_pw_aff *value = last_value(model, live.items[i]);
        g_autoptr(isl_set) is_set = isl_set_params(isl_pw_aff_domain(isl_pw_aff_copy(value)));
        const Stmt *assignment = build_assign(arena, build_variable(arena, live.items[i]),
                                              render_value(model, value, model->context));
        if (!poly_is_subset(model->context, is_set))
            assignment =
                build_if(arena, render_condition(model, isl_set_copy(is_set), model->context),
                         assignment, NULL);
        VECTOR_PUSH(arena, &assignments->as.block.items, assignment);
    }
    return assignments;
}

bool generate_may_reuse(NestModel *model, const ModelLoop *loop)
{
    if (!is_read_later(model, loop))
        return true;
    g_autoptr(isl_set) is_set = isl_set_params(isl_pw_aff_domain(last_value(model, loop->counter)));
    return poly_is_subset(model->context, is_set);
}
