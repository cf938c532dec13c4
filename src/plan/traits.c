/* A nest's traits, from its model. */
#include "plan/traits.h"

#include "model/dependence.h"
#include "model/stride.h"

#include <string.h>

static unsigned counters_of(const Access *access)
{
    unsigned counters = 0;
    for (int i = 0; i < access->array->rank; i++)
        counters |= access->varies[i];
    return counters;
}

static bool reads_neighbours(const ModelStatement *statement, const Access *read)
{
    for (int i = 0; i < statement->accesses.count; i++) {
        const Access *other = statement->accesses.items[i];
        if (other->array == read->array &&
            memcmp(other->varies, read->varies, sizeof *read->varies * (size_t)read->array->rank) ==
                0 &&
            other->expr && read->expr && !expr_equal(other->expr, read->expr))
            return read->array->is_written;
    }
    return false;
}

static void add_statement(NestModel *model, const ModelStatement *statement, Traits *traits,
                          unsigned *written_by)
{
    const int innermost = statement->depth - 1;
    if (stride_is_chained(model, statement, innermost))
        traits->has |= TRAIT_CHAINED | TRAIT_JAMMABLE;
    else if (!poly_map_is_empty(stride_carried(model, statement, statement, innermost)))
        traits->has |= TRAIT_FEW_CARRY;
    for (int i = 0; i < statement->accesses.count; i++) {
        const Access *access = statement->accesses.items[i];
        traits->has |= stride_of(access, innermost) == STRIDE_FAR ? TRAIT_STRIDED : 0;
        traits->has |= !access->is_exact                         ? TRAIT_INDIRECT
                       : !access->is_certain && access->is_write ? TRAIT_BRANCHY
                                                                 : 0;
        traits->has |= reads_neighbours(statement, access) ? TRAIT_NEIGHBOURS : 0;
        if (innermost > 0 &&
            (stride_of(access, innermost) == STRIDE_NONE) !=
                (stride_of(access, innermost - 1) == STRIDE_NONE) &&
            (access->is_write || stride_of(access, innermost) != STRIDE_NONE))
            traits->has |= TRAIT_JAMMABLE;
        if (access->is_write && access->array->rank) {
            *written_by |= counters_of(access);
            traits->element_size = MAX(1, access->array->type->size);
        }
    }
}

static bool carries_dependence(NestModel *model)
{
    for (int i = 0; i < model->statements.count; i++)
        for (int j = 0; j < model->statements.count; j++) {
            const ModelStatement *source = model->statements.items[i],
                                 *sink = model->statements.items[j];
            if (source->depth && source->depth == sink->depth &&
                model_common_depth(source, sink) == sink->depth &&
                !poly_map_is_empty(stride_carried(model, source, sink, sink->depth - 1)))
                return true;
        }
    return false;
}

static bool find_directed(const Stmt *stmt, void *found)
{
    *(bool *)found |= stmt->is_directed;
    return stmt->kind == STMT_BLOCK;
}

/* Of a statement with a directive at its top: the child with the loops that passes can take, or -1.
 */
static int child_under_directive(const Stmt *stmt)
{
    bool is_directed = false;
    stmt_walk(stmt, find_directed, &is_directed);
    int child = is_directed ? stmt_child_count(stmt) - 1 : -1;
    while (child >= 0 && !stmt_loop_depth(stmt_child(stmt, child)))
        child--;
    return child;
}

Traits traits_of(Analysis *analysis, const Site *site)
{
    if (child_under_directive(site->stmt) >= 0) {
        const Site inside = site_child(site, child_under_directive(site->stmt));
        return traits_of(analysis, &inside);
    }
    if (site->stmt->kind == STMT_GUARD) {
        const Site fast = site_child(site, stmt_child_count(site->stmt) - 2);
        return traits_of(analysis, &fast);
    }
    Traits traits = {.element_size = type_double.size, .depth = stmt_loop_depth(site->stmt)};
    traits.has =
        TRAIT_OPEN | (traits.depth > 1 ? TRAIT_NESTED : 0) | (traits.depth > 2 ? TRAIT_DEEP : 0);
    g_autoptr(NestModel) model = model_build_with_calls(analysis, site, MODEL_TO_REORDER);
    traits.has |= model->refusal || carries_dependence(model) ? TRAIT_CARRIES : 0;
    if (model->refusal)
        return traits;
    int deepest = 0;
    for (int i = 0; i < model->statements.count; i++)
        deepest = MAX(deepest, model->statements.items[i]->depth);
    unsigned written_by = 0;
    for (int i = 0; i < model->statements.count; i++)
        if (deepest && model->statements.items[i]->depth == deepest)
            add_statement(model, model->statements.items[i], &traits, &written_by);
    while (written_by && traits.sweep_loops < model_perfect_depth(model) &&
           !(written_by & (1U << traits.sweep_loops)))
        traits.sweep_loops++;
    traits.has |= TRAIT_MODELLED | (traits.sweep_loops ? TRAIT_SWEEPS : 0) |
                  (model->loops.count > deepest ? TRAIT_SEVERAL : 0);
    return traits;
}

const Refusal *traits_obstacle(Analysis *analysis, Unit *unit, int handle)
{
    Site site = unit_find_handle(unit, handle);
    while (!stmt_is_loop(site.stmt) || stmt_loop_depth(site.stmt) > 1) {
        int deepest = 0;
        for (int i = 1; i < stmt_child_count(site.stmt); i++)
            if (stmt_loop_depth(stmt_child(site.stmt, i)) >
                stmt_loop_depth(stmt_child(site.stmt, deepest)))
                deepest = i;
        site = site_child(&site, deepest);
    }
    const Refusal *refusal = dependence_of_iterations(analysis, &site).refusal;
    return refusal ? refusal
                   : refusal_new(unit->arena, site.stmt->span, "nothing-to-gain",
                                 "the loop is already as plain as whet could make it");
}
