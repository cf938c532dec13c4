/* Exact data flow, by isl. */
#include "model/dataflow.h"

#include <isl/flow.h>

static void release(void *accesses)
{
    isl_union_map_free(accesses);
}

AccessRelations dataflow_relations(NestModel *model, const Array *array)
{
    AccessRelations relations = {isl_union_map_empty_ctx(model->isl),
                                 isl_union_map_empty_ctx(model->isl),
                                 isl_union_map_empty_ctx(model->isl)};
    for (int i = 0; i < model->accesses.count; i++) {
        const Access *access = model->accesses.items[i];
        if (!access->statement || (array ? access->array != array
                                         : access->array->is_hidden || !access->array->is_written))
            continue;
        g_autoptr(isl_map) relation =
            isl_map_intersect_params(isl_map_copy(access->relation), isl_set_copy(model->context));
        isl_union_map **kind = access->is_write ? &relations.writes : &relations.reads;
        *kind = isl_union_map_add_map(*kind, isl_map_copy(relation));
        if (access->is_write && access->is_certain)
            relations.certain_writes =
                isl_union_map_add_map(relations.certain_writes, isl_map_copy(relation));
    }
    arena_defer(model->arena, relations.reads, release);
    arena_defer(model->arena, relations.writes, release);
    arena_defer(model->arena, relations.certain_writes, release);
    return relations;
}

isl_union_map *dataflow_pairs(const AccessRelations *relations, isl_union_map *sinks,
                              isl_union_map *sources, isl_schedule *order, isl_union_set **live_in)
{
    isl_union_access_info *info = isl_union_access_info_from_sink(isl_union_map_copy(sinks));
    info =
        isl_union_access_info_set_must_source(info, isl_union_map_copy(relations->certain_writes));
    info = isl_union_access_info_set_may_source(info, isl_union_map_copy(sources));
    isl_union_flow *flow = isl_union_access_info_compute_flow(
        isl_union_access_info_set_schedule(info, isl_schedule_copy(order)));
    isl_union_map *pairs = isl_union_flow_get_may_dependence(flow);
    if (live_in)
        *live_in = isl_union_map_domain(isl_union_flow_get_may_no_source(flow));
    isl_union_flow_free(flow);
    return pairs;
}
