/* The life of a model, and simple questions about one. */
#include "model/model.h"

#include "effects/effects.h"
#include "il/build.h"
#include "model/budget.h"
#include "model/build/builder.h"

static NestModel *build(Analysis *analysis, const Site *site, ModelMode mode, bool takes_calls)
{
    /* Other files are read now, so that this does not count against isl's time. */
    effects_of_stmt(site->unit, site->stmt);
    Arena *arena = arena_new();
    NestModel *model = ARENA_NEW(arena, NestModel);
    model->arena = arena;
    model->isl = budget_start(analysis);
    model->site = *site;
    model->known = isl_set_universe(isl_space_params_alloc(model->isl, 0));
    model->assumed = isl_set_copy(model->known);
    model->context = isl_set_copy(model->known);
    builder_fill(model, mode, takes_calls);
    model_refusal(model);
    return model;
}

NestModel *model_build(Analysis *analysis, const Site *site, ModelMode mode)
{
    return build(analysis, site, mode, false);
}

NestModel *model_build_with_calls(Analysis *analysis, const Site *site, ModelMode mode)
{
    return build(analysis, site, mode, true);
}

void model_free(NestModel *model)
{
    isl_set_free(model->known);
    isl_set_free(model->assumed);
    isl_set_free(model->context);
    arena_free(model->arena);
}

const Refusal *model_refusal(NestModel *model)
{
    enum isl_error error = isl_ctx_last_error(model->isl);
    if (!model->refusal && error != isl_error_none)
        model->refusal =
            refusal_new(model->site.unit->arena, model->site.stmt->span, "too-complex",
                        "the analysis of this nest gave up (%s); splitting the nest may help",
                        error == isl_error_quota || error == isl_error_abort
                            ? "over its budget"
                            : isl_ctx_last_error_msg(model->isl));
    return model->refusal;
}

static void release_id(void *id)
{
    isl_id_free(id);
}

static void release_set(void *set)
{
    isl_set_free(set);
}

static void release_map(void *map)
{
    isl_map_free(map);
}

static void release_value(void *value)
{
    isl_pw_aff_free(value);
}

isl_id *builder_id(NestModel *model, char letter, int number, void *user)
{
    const char *name = arena_printf(model->arena, "%c%d", letter, number);
    return arena_defer(model->arena, isl_id_alloc(model->isl, name, user), release_id);
}

isl_set *model_keep_set(NestModel *model, isl_set *set)
{
    return arena_defer(model->arena, set, release_set);
}

isl_map *model_keep_map(NestModel *model, isl_map *map)
{
    return arena_defer(model->arena, map, release_map);
}

isl_pw_aff *model_keep_value(NestModel *model, isl_pw_aff *value)
{
    return arena_defer(model->arena, value, release_value);
}

Size *builder_find_size(const NestModel *model, const Expr *expr)
{
    for (int i = 0; i < model->sizes.count; i++)
        if (expr_equal(model->sizes.items[i]->expr, expr))
            return model->sizes.items[i];
    return NULL;
}

Size *model_size(NestModel *model, const Expr *expr)
{
    Size *size = builder_find_size(model, expr);
    if (size)
        return size;
    size = ARENA_NEW(model->arena, Size);
    size->expr = expr;
    size->id = builder_id(model, 'p', model->sizes.count, size);
    VECTOR_PUSH(model->arena, &model->sizes, size);
    return size;
}

isl_pw_aff *model_size_on(const Size *size, isl_set *space)
{
    return isl_pw_aff_param_on_domain_id(isl_set_universe(isl_set_get_space(space)),
                                         isl_id_copy(size->id));
}

int model_common_depth(const ModelStatement *a, const ModelStatement *b)
{
    int depth = 0;
    while (depth < a->depth && depth < b->depth && a->loops[depth] == b->loops[depth])
        depth++;
    return depth;
}

int model_perfect_depth(const NestModel *model)
{
    return model_common_depth(model->statements.items[0],
                              model->statements.items[model->statements.count - 1]);
}

isl_pw_aff *model_progress(const ModelStatement *statement, int depth)
{
    isl_pw_aff *counter = poly_dimension(statement->domain, depth);
    return statement->loops[depth]->step > 0 ? counter : isl_pw_aff_neg(counter);
}

static const Expr *flatten(Arena *arena, const Array *array, const Expr *const *subscripts)
{
    const Expr *offset = subscripts[0];
    for (int i = 0; i < array->strides.count; i++) {
        int64_t value = 0;
        if (!expr_constant(offset, &value) || value != 0)
            offset =
                build_product(arena, value == 1 ? offset : build_convert(arena, &type_long, offset),
                              array->strides.items[i]);
        offset = build_sum(arena, offset, subscripts[i + 1]);
    }
    return offset;
}

static const Expr *take_member(Arena *arena, const Expr *member, const Expr *record)
{
    int64_t index = 1;
    bool has_arrow = record->kind == EXPR_ELEMENT && record->operands.count == 2 &&
                     record->operands.items[0]->type->kind == TYPE_POINTER &&
                     member->as.member.through_pointer &&
                     expr_constant(record->operands.items[1], &index) && index == 0;
    Expr *result = build_expr(arena, EXPR_MEMBER, member->type,
                              has_arrow ? record->operands.items : &record, 1);
    result->span = member->span;
    result->as.member = member->as.member;
    result->as.member.through_pointer = has_arrow;
    return result;
}

const Expr *model_element(const NestModel *model, const Array *array, const Expr *const *subscripts)
{
    const Unit *unit = model->site.unit;
    const Expr *flat = array->strides.count ? flatten(unit->arena, array, subscripts) : NULL;
    const Expr *const *next = flat ? &flat : subscripts;
    const Expr *element = array->base;
    for (int i = 0; i < array->steps.count; i++) {
        const PathStep *step = &array->steps.items[i];
        if (step->member) {
            element = take_member(unit->arena, step->member, element);
            continue;
        }
        Expr *indexed = build_element(unit, element, next, step->subscripts);
        indexed->type = step->node ? step->node->type : indexed->type;
        element = indexed;
        next += step->subscripts;
    }
    return element;
}

isl_set *model_touched(const NestModel *model, const Array *array)
{
    isl_space *space = isl_space_set_alloc(model->isl, 0, (unsigned)array->rank);
    isl_set *touched =
        isl_set_empty(isl_space_set_tuple_id(space, isl_dim_set, isl_id_copy(array->id)));
    for (int i = 0; i < model->accesses.count; i++)
        if (model->accesses.items[i]->array == array)
            touched = isl_set_union(
                touched, isl_map_range(isl_map_copy(model->accesses.items[i]->relation)));
    return isl_set_coalesce(isl_set_intersect_params(touched, isl_set_copy(model->context)));
}

const char *model_array_name(const NestModel *model, const Array *array)
{
    Arena *arena = model->site.unit->arena;
    for (int i = 0; array->steps.count > 1 && !array->is_table && i < model->accesses.count; i++)
        if (model->accesses.items[i]->array == array && model->accesses.items[i]->expr)
            return expr_describe(arena, model->accesses.items[i]->expr);
    return expr_describe(arena, array->base);
}
