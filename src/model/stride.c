/* What it costs to run a loop innermost. */
#include "model/stride.h"

#include "model/pairs.h"

/* A strided access takes a cache line for one element; a recurrence keeps the loop scalar. */
enum { FAR_COST = 8, CHAIN_COST = 6 };

Stride stride_of(const Access *access, int depth)
{
    for (int i = 0; i < access->array->rank; i++)
        if (access->varies[i] & (1U << depth))
            return i == access->array->rank - 1 ? STRIDE_UNIT : STRIDE_FAR;
    return STRIDE_NONE;
}

int stride_cost(const ModelStatement *statement, int depth)
{
    int cost = 0;
    for (int i = 0; i < statement->accesses.count; i++) {
        Stride stride = stride_of(statement->accesses.items[i], depth);
        cost += stride == STRIDE_FAR ? FAR_COST : stride == STRIDE_UNIT;
    }
    return cost;
}

isl_map *stride_carried(NestModel *model, const ModelStatement *source, const ModelStatement *sink,
                        int depth)
{
    isl_map *pairs = isl_map_copy(dependence_between(model, source, sink));
    for (int i = 0; i < source->depth; i++)
        if (i != depth)
            pairs = isl_map_equate(pairs, isl_dim_in, i, isl_dim_out, i);
    isl_map *same = isl_map_equate(isl_map_copy(pairs), isl_dim_in, depth, isl_dim_out, depth);
    return isl_map_subtract(pairs, same);
}

bool stride_is_chained(NestModel *model, const ModelStatement *statement, int depth)
{
    g_autoptr(isl_map) link = stride_carried(model, statement, statement, depth);
    isl_map *two_links = isl_map_apply_range(isl_map_copy(link), isl_map_copy(link));
    return !poly_map_is_empty(isl_map_apply_range(two_links, isl_map_copy(link)));
}

int stride_inner_cost(NestModel *model, const ModelStatement *statement, int depth)
{
    return stride_cost(statement, depth) +
           (stride_is_chained(model, statement, depth) ? CHAIN_COST : 0);
}
