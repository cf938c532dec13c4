/* Webs, from isl's exact data flow. */
#include "model/web.h"

#include "model/dataflow.h"
#include "model/pairs.h"

static isl_map *between(isl_union_map *pairs, const ModelStatement *a, const ModelStatement *b)
{
    return isl_union_map_extract_map(
        pairs, isl_space_map_from_domain_and_range(isl_set_get_space(a->domain),
                                                   isl_set_get_space(b->domain)));
}

static int find_root(const int *parents, int index)
{
    while (parents[index] != index)
        index = parents[index];
    return index;
}

/* Joins the statements that values flow between, and lowers their depths to what the flow keeps. */
static void join_statements(const NestModel *model, isl_union_map *flow, int *parents, int *depths)
{
    for (int i = 0; i < model->statements.count; i++)
        for (int j = 0; j < model->statements.count; j++) {
            const ModelStatement *source = model->statements.items[i],
                                 *sink = model->statements.items[j];
            g_autoptr(isl_map) pairs = between(flow, source, sink);
            if (isl_map_is_empty(pairs) == isl_bool_true)
                continue;
            int depth = model_common_depth(source, sink);
            for (; depth > 0; depth--) {
                g_autoptr(isl_map) staying = dependence_within(isl_map_copy(pairs), depth);
                if (isl_map_is_subset(pairs, staying) == isl_bool_true)
                    break;
            }
            int a = find_root(parents, i), b = find_root(parents, j);
            parents[b] = a;
            depths[a] = MIN(depth, MIN(depths[a], depths[b]));
        }
}

static void release_instances(void *instances)
{
    isl_union_set_free(instances);
}

WebList web_find(NestModel *model, const Array *array, isl_schedule *schedule)
{
    const int count = model->statements.count;
    const AccessRelations relations = dataflow_relations(model, array);
    g_autoptr(isl_union_set) live_in = NULL;
    g_autoptr(isl_union_map) flow =
        dataflow_pairs(&relations, relations.reads, relations.writes, schedule, &live_in);
    isl_union_set *overwritten = isl_union_map_domain(
        dataflow_pairs(&relations, relations.certain_writes, relations.writes, schedule, NULL));
    g_autoptr(isl_union_set) live_out = isl_union_set_subtract(
        isl_union_map_domain(isl_union_map_copy(relations.writes)), overwritten);
    int *parents = ARENA_ARRAY(model->arena, int, count),
        *depths = ARENA_ARRAY(model->arena, int, count);
    for (int i = 0; i < count; i++) {
        const ModelStatement *statement = model->statements.items[i];
        parents[i] = i;
        depths[i] =
            poly_is_empty(isl_union_set_extract_set(live_in, isl_set_get_space(statement->domain)))
                ? statement->depth
                : 0;
    }
    join_statements(model, flow, parents, depths);
    WebList webs = {0};
    for (int root = 0; root < count; root++) {
        Web web = {.depth = depths[root]};
        isl_union_set *instances = isl_union_set_empty_ctx(model->isl);
        for (int i = 0; i < model->accesses.count; i++) {
            Access *access = model->accesses.items[i];
            if (access->array != array || !access->statement ||
                find_root(parents, access->statement->index) != root)
                continue;
            VECTOR_PUSH(model->arena, &web.accesses, access);
            instances = isl_union_set_add_set(instances, isl_set_copy(access->statement->domain));
        }
        web.last_writes = arena_defer(
            model->arena, isl_union_set_intersect(instances, isl_union_set_copy(live_out)),
            release_instances);
        if (web.accesses.count)
            VECTOR_PUSH(model->arena, &webs, web);
    }
    return webs;
}
