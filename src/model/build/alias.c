/* Which arrays of a model may be the same memory. */
#include "effects/allocation.h"
#include "effects/effects.h"
#include "effects/stated.h"
#include "il/facts.h"
#include "model/build/builder.h"
#include "model/overlap/overlap.h"

#include <string.h>

static Place place_of_array(const Builder *builder, const Array *array)
{
    const Symbol *symbol = expr_variable(array->base);
    Place place = {.type = array->type};
    if (!array->is_table && !array->is_pointee)
        place = place_of_variable(symbol);
    else if (!array->is_table && symbol && !symbol->is_indirect)
        place = place_behind(builder->unit, array->base, array->type);
    place.type = strchr(array->shape, '|') ? &type_unknown : array->type;
    for (int i = 0; i < builder->model->accesses.count; i++) {
        const Access *access = builder->model->accesses.items[i];
        place.is_foreign |= access->array == array && access->is_foreign;
    }
    return place;
}

/* Two paths from one base are disjoint if they diverge at different members of a structure. */
static bool shapes_part(const char *a, const char *b)
{
    size_t at = 0, member = 0;
    for (; a[at] && a[at] == b[at]; at++)
        if (strchr(".|[*", a[at]))
            member = at;
    return a[at] && b[at] && a[member] == '.' && a[at - 1] != ' ';
}

/* Whether every element that the nest touches lies in the box between two lvalues. */
static bool box_covers(Builder *builder, const Array *array, const Expr *const *corners)
{
    const NestModel *model = builder->model;
    g_autoptr(isl_set) first = subscript_point(builder, array, corners[0]);
    g_autoptr(isl_set) last = first ? subscript_point(builder, array, corners[1]) : NULL;
    if (!last)
        return false;
    isl_map *upward = isl_map_universe(isl_space_map_from_set(isl_set_get_space(first)));
    for (int i = 0; i < array->rank; i++)
        upward = isl_map_order_le(upward, isl_dim_in, i, isl_dim_out, i);
    isl_set *above = isl_set_apply(isl_set_copy(first), isl_map_copy(upward));
    g_autoptr(isl_set) box =
        isl_set_intersect(above, isl_set_apply(isl_set_copy(last), isl_map_reverse(upward)));
    isl_set *holds = isl_set_intersect(isl_set_copy(model->known), isl_set_copy(model->assumed));
    g_autoptr(isl_set) touched = isl_set_intersect_params(model_touched(model, array), holds);
    return poly_is_subset(touched, box);
}

/* Whether the array is the table, or one row of it. */
static bool belongs_to(const Array *array, const Expr *table)
{
    const Expr *base = expr_strip(array->base);
    return expr_equal(base, table) ||
           (base->kind == EXPR_ELEMENT && expr_equal(base->operands.items[0], table));
}

static bool guard_parts(Builder *builder, const Guard *guard, const Array *a, const Array *b)
{
    for (int i = 0; i < guard->apart.count; i += 2) {
        const Expr *const *pair = &guard->apart.items[i];
        bool is_one_table = expr_equal(pair[0], pair[1]);
        if (is_one_table ? a == b && expr_equal(a->base, pair[0])
                         : (belongs_to(a, pair[0]) && belongs_to(b, pair[1])) ||
                               (belongs_to(a, pair[1]) && belongs_to(b, pair[0])))
            return true;
    }
    for (int i = 0; i < guard->conditions.count && !a->is_table && !b->is_table; i++) {
        const Expr *condition = guard->conditions.items[i], *const *corners =
                                                                condition->operands.items;
        if (condition->kind != EXPR_INTRINSIC || condition->as.intrinsic != INTRINSIC_DISJOINT)
            continue;
        for (int side = 0; side <= 2; side += 2)
            if (expr_root(corners[side]) == expr_root(a->base) &&
                expr_root(corners[2 - side]) == expr_root(b->base) &&
                box_covers(builder, a, corners + side) &&
                box_covers(builder, b, corners + 2 - side))
                return true;
    }
    return false;
}

static bool is_guarded(Builder *builder, const Array *a, const Array *b)
{
    const StmtList *path = &builder->model->site.path;
    for (int i = 0; i < path->count - 1; i++)
        if (path->items[i]->kind == STMT_GUARD &&
            path->items[i + 1] == path->items[i]->as.guard.fast &&
            guard_parts(builder, &path->items[i]->as.guard, a, b))
            return true;
    return false;
}

static bool can_be_named(const Array *array)
{
    const Symbol *root = expr_root(array->base);
    return root && !root->is_generated;
}

static bool is_stated_apart(const NestModel *model, const Array *a, const Array *b)
{
    return model->site.unit->facts.count > 0 && can_be_named(a) && can_be_named(b) &&
           stated_disjoint(&model->site, a->base, model_array_name(model, a), b->base,
                           model_array_name(model, b));
}

/* What the user could state, unless that has been stated and rejected or cannot be spelled. */
static const char *advise_apart(const NestModel *model, const Array *a, const Array *b)
{
    const char *one = model_array_name(model, a), *other = model_array_name(model, b);
    const Site *site = &model->site;
    if (!can_be_named(a) || !can_be_named(b) || g_str_equal(one, other) || strpbrk(one, "(), ") ||
        strpbrk(other, "(), ") ||
        facts_find(site->unit, FACT_DISJOINT, site->stmt->span, one, other) ||
        stated_overlap(site, a->base, b->base))
        return "";
    return arena_printf(site->unit->arena, FACTS_ADVICE "disjoint(%s, %s)", one, other);
}

static bool is_apart_by_origin(const NestModel *model, const Array *fresh, const Array *other)
{
    const Symbol *pointer =
        fresh->is_pointee && !fresh->is_table ? expr_variable(fresh->base) : NULL;
    return pointer && !other->is_table &&
           allocation_is_apart(&model->site, pointer, other->base, other->is_pointee);
}

static void check_pair(Builder *builder, Array *a, Array *b)
{
    NestModel *model = builder->model;
    bool shares_base = a->is_pointee == b->is_pointee && a->is_table == b->is_table &&
                       expr_equal(a->base, b->base);
    if (a->is_table != b->is_table && a->is_pointee == b->is_pointee &&
        expr_equal(a->base, b->base) && (a->is_table ? b : a)->is_written)
        builder_refuse(builder, a->base->span, "moving-pointer",
                       "the row pointers of '%s' change in the nest; set them before it",
                       model_array_name(model, a));
    bool overlaps = a == b        ? a->is_table
                    : shares_base ? !shapes_part(a->shape, b->shape)
                                  : places_overlap(builder->unit, place_of_array(builder, a),
                                                   place_of_array(builder, b));
    if (!overlaps || is_apart_by_origin(model, a, b) || is_apart_by_origin(model, b, a) ||
        is_guarded(builder, a, b) || is_stated_apart(model, a, b))
        return;
    if ((a == b || !shares_base) && overlap_can_bound(model, a) && overlap_can_bound(model, b))
        VECTOR_PUSH(model->arena, &model->overlaps, (ArrayPair){a, b});
    else if (a == b)
        builder_refuse(
            builder, a->base->span, "alias",
            "the rows of '%s' may overlap, and no run-time check can tell; keep them in one array",
            model_array_name(model, a));
    else
        builder_refuse(builder, b->base->span, "alias",
                       "'%s' and '%s' may be the same memory, and no run-time check can tell%s",
                       model_array_name(model, a), model_array_name(model, b),
                       shares_base ? "" : advise_apart(model, a, b));
}

/* Sizes were taken for invariant on a guess; and a counter must not be reachable by a pointer. */
static void check_scalars(Builder *builder)
{
    const NestModel *model = builder->model;
    for (int i = 0; i < model->accesses.count; i++) {
        const Access *access = model->accesses.items[i];
        const Array *array = access->array;
        if (!access->statement && array->is_written)
            builder_refuse(builder, access->expr->span, "not-affine",
                           "'%s' bounds the nest but may change in it; if it never does, copy it "
                           "to a local variable",
                           model_array_name(model, array));
        const bool is_own = !array->is_pointee && !array->is_table && !access->is_foreign;
        for (int j = 0; j < builder->counters.count && !is_own; j++) {
            const Symbol *counter = builder->counters.items[j];
            if (effects_escapes(counter) &&
                places_overlap(builder->unit, place_of_variable(counter),
                               place_of_array(builder, array)))
                builder_refuse(builder, array->base->span, "alias",
                               "'%s' may point at the counter '%s'; if nothing outside the nest "
                               "uses that, make it a local variable",
                               model_array_name(model, array), counter->name);
        }
    }
}

void alias_check(Builder *builder)
{
    const NestModel *model = builder->model;
    check_scalars(builder);
    for (int i = 0; i < model->arrays.count; i++)
        for (int j = i; j < model->arrays.count && !model->refusal; j++)
            if (model->arrays.items[i]->is_written || model->arrays.items[j]->is_written)
                check_pair(builder, model->arrays.items[i], model->arrays.items[j]);
}
