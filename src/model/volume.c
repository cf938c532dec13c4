/* A nest's volume, from the extremes of its counters. */
#include "model/volume.h"

#include "il/build.h"
#include "il/tidy.h"
#include "model/render.h"

static bool moves_a_subscript(const ModelStatement *statement, int loop)
{
    for (int i = 0; i < statement->accesses.count; i++) {
        const Access *access = statement->accesses.items[i];
        for (int k = 0; k < access->array->rank; k++)
            if (!access->is_exact || access->varies[k] & (1U << loop))
                return true;
    }
    return false;
}

const Expr *volume_of_nest(NestModel *model)
{
    Arena *arena = model->site.unit->arena;
    const ModelStatement *deepest = NULL;
    for (int i = 0; i < model->statements.count; i++)
        if (!deepest || model->statements.items[i]->depth > deepest->depth)
            deepest = model->statements.items[i];
    const Expr *volume = NULL;
    for (int i = 0; deepest && i < deepest->depth && !deepest->is_conditional; i++) {
        if (!volume && !moves_a_subscript(deepest, i))
            continue;
        isl_set *domain = deepest->domain;
        isl_pw_aff *span =
            isl_pw_aff_sub(poly_extreme(isl_set_copy(domain), poly_dimension(domain, i), true),
                           poly_extreme(isl_set_copy(domain), poly_dimension(domain, i), false));
        const Expr *trips =
            tidy_sums(arena, render_value(model, poly_offset(span, 1), model->context));
        volume = volume ? build_binary(arena, OP_MULTIPLY, volume, trips)
                        : build_convert(arena, &type_double, trips);
    }
    return volume;
}
