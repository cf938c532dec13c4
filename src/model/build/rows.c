/* Subscripts that run past their row.
 *
 * Old code walks a whole matrix as a[0][k] or A(K, 1), declares arrays with an extent of 1, and
 * runs from one member of a structure into the next. Two different subscripts then name one
 * element. So each subscript is assumed to stay in its declared range, which a guard tests unless
 * the loops prove it. Where no test can tell, the model forgets which element is meant. */
#include "effects/effects.h"
#include "il/build.h"
#include "model/build/builder.h"

#include <string.h>

/* With more, as inside tiles, it takes too long to ask whether a check could ever pass. */
enum { FEW_SIZES = 6 };

isl_set *rows_outside(isl_pw_aff *index, isl_pw_aff *extent)
{
    isl_set *below = isl_pw_aff_pos_set(isl_pw_aff_neg(isl_pw_aff_copy(index)));
    return isl_set_union(below, isl_pw_aff_ge_set(index, extent));
}

static const SymbolList *routine_writes(Builder *builder)
{
    if (!builder->routine_writes) {
        const Effects all = effects_of_stmt(builder->unit, builder->model->site.routine->body);
        builder->routine_writes = arena_copy(builder->model->arena, &all.writes, sizeof all.writes);
    }
    return builder->routine_writes;
}

/* Whether a bound in a declaration still has the value that it had there. Where arguments go by
 * value, the reader can tell, and keeps no other bound. */
static bool is_fixed_bound(Builder *builder, const Expr *bound)
{
    bool is_fixed = bound && affine_is_invariant(builder, bound) && affine_is_value(builder, bound);
    if (!builder->unit->rules.arguments_by_reference)
        return is_fixed;
    const SymbolList *writes = routine_writes(builder);
    for (int i = 0; is_fixed && i < writes->count; i++)
        is_fixed = !expr_mentions(bound, writes->items[i]) ||
                   stmt_declares(builder->model->site.routine->body, writes->items[i]);
    return is_fixed;
}

/* Whether all accesses to the array have the same invariant subscripts before this one, so that it
 * is in effect the slowest. */
static bool is_one_row(const Builder *builder, const Array *array, const Path *path, int at)
{
    for (int i = 0; i < builder->pending.count; i++) {
        const Path *other = &builder->pending.items[i].path;
        for (int k = 0; k < at && subscript_same_path(&other->array, array); k++) {
            const Expr *own = path->subscripts.items[k], *theirs = other->subscripts.items[k];
            if (!own || !theirs || !expr_equal(own, theirs) || !affine_is_invariant(builder, own))
                return false;
        }
    }
    return true;
}

/* Whether the nest also touches another member of the same structures, and writes one of the two.
 */
static bool has_neighbour(const Builder *builder, const Array *array)
{
    for (int i = 0; i < builder->pending.count; i++) {
        const PendingAccess *other = &builder->pending.items[i];
        const Array *theirs = &other->path.array;
        if (other->access->statement && theirs->is_pointee == array->is_pointee &&
            strcmp(theirs->shape, array->shape) != 0 && expr_equal(theirs->base, array->base) &&
            type_equal(theirs->type, array->type) && (array->is_written || other->access->is_write))
            return true;
    }
    return false;
}

static isl_pw_aff *bound_value(Builder *builder, const Expr *bound)
{
    builder->is_in_range = true;
    isl_pw_aff *value = affine_value(builder, bound);
    builder->is_in_range = false;
    return value;
}

/* Where a subscript that is not affine may leave 0..extent; NULL if that may be anywhere. */
static isl_set *remainder_outside(Builder *builder, const Expr *subscript, const Expr *extent)
{
    subscript = expr_strip(subscript);
    if (subscript->kind != EXPR_BINARY || subscript->as.op != OP_REMAINDER)
        return NULL;
    const Expr *dividend = subscript->operands.items[0], *divisor = subscript->operands.items[1];
    if (!affine_is_value(builder, divisor) ||
        !(subscript->type->is_unsigned || affine_is_value(builder, dividend)))
        return NULL;
    isl_set *outside =
        rows_outside(poly_offset(affine_value(builder, divisor), -1), bound_value(builder, extent));
    return subscript->type->is_unsigned
               ? outside
               : isl_set_union(outside,
                               isl_pw_aff_pos_set(isl_pw_aff_neg(affine_value(builder, dividend))));
}

/* Assumes that a subscript stays in a range. False if no check can tell, or none could pass. */
static bool assume_inside(Builder *builder, Dimension range, const Expr *subscript,
                          isl_pw_aff *index)
{
    if (!affine_is_value(builder, range.lower) || !affine_is_value(builder, range.extent))
        return false;
    int64_t lower = 0;
    isl_set *outside = NULL;
    if (index)
        outside =
            rows_outside(isl_pw_aff_sub(isl_pw_aff_copy(index), bound_value(builder, range.lower)),
                         bound_value(builder, range.extent));
    else if (expr_constant(range.lower, &lower) && lower == 0)
        outside = remainder_outside(builder, subscript, range.extent);
    if (!outside)
        return false;
    isl_set *domain = builder->place.domain;
    NestModel *model = builder->model;
    isl_set *spills = model_keep_set(model, isl_set_intersect(outside, isl_set_copy(domain)));
    for (int i = 0; i < builder->spills.count; i++)
        if (isl_set_plain_is_equal(builder->spills.items[i], spills) == isl_bool_true)
            return true;
    if (isl_set_is_empty(spills) == isl_bool_true)
        return true;
    if (model->sizes.count <= FEW_SIZES &&
        poly_is_empty(isl_set_subtract(isl_set_params(isl_set_copy(domain)),
                                       isl_set_params(isl_set_copy(spills)))))
        return false;
    VECTOR_PUSH(model->arena, &builder->spills, spills);
    return true;
}

void rows_settle(Builder *builder)
{
    NestModel *model = builder->model;
    for (int i = 0; i < builder->spills.count; i++) {
        isl_set *spills = builder->spills.items[i];
        if (!poly_is_empty(
                isl_set_intersect_params(isl_set_copy(spills), isl_set_copy(model->known))))
            model->assumed = isl_set_coalesce(
                isl_set_subtract(model->assumed, isl_set_params(isl_set_copy(spills))));
    }
}

/* Whether a subscript varies while the next slower one is a literal, as in A(I, 1). */
static bool looks_flat(isl_pw_aff **indices, int at)
{
    return at > 0 && indices[at - 1] && isl_pw_aff_is_cst(indices[at - 1]) == isl_bool_true &&
           (!indices[at] || isl_pw_aff_is_cst(indices[at]) != isl_bool_true);
}

/* The range as the array itself tells it at run time. */
static Dimension asked_range(Builder *builder, DeclaredRange range)
{
    Arena *arena = builder->unit->arena;
    const Expr *number = build_integer(arena, range.dimension);
    const Expr *lower = range.type->dimensions[range.dimension].lower;
    return (Dimension){is_fixed_bound(builder, lower)
                           ? lower
                           : build_intrinsic(arena, INTRINSIC_LOWER_BOUND, range.array, number),
                       build_intrinsic(arena, INTRINSIC_EXTENT, range.array, number)};
}

static bool stays_inside(Builder *builder, const Path *path, isl_pw_aff **indices, int at)
{
    const DeclaredRange range = path->ranges.items[at];
    const Expr *subscript = path->subscripts.items[at];
    const Dimension bounds = range.type->dimensions[range.dimension];
    const bool can_ask = builder->unit->rules.has_array_syntax;
    /* Sections and arrays with run-time bounds are newer than the habit. */
    if (subscript->kind == EXPR_RANGE || subscript->type->kind == TYPE_ARRAY ||
        (can_ask && !bounds.extent && !path->is_in_callee && !looks_flat(indices, at)))
        return true;
    if (is_fixed_bound(builder, bounds.lower) && is_fixed_bound(builder, bounds.extent))
        return assume_inside(builder, bounds, subscript, indices[at]);
    return can_ask && assume_inside(builder, asked_range(builder, range), subscript, indices[at]);
}

bool rows_confine(Builder *builder, const Array *array, const Path *path, isl_pw_aff **indices)
{
    const Symbol *named = expr_variable(array->base);
    if (!builder->unit->rules.rows_may_spill ||
        (named && named->is_generated && !array->is_pointee))
        return true;
    bool is_confined = true;
    const bool is_beside = array->steps.count > 1 && has_neighbour(builder, array);
    for (int at = array->rank - 1; at >= 0; at--) {
        if (!path->ranges.items[at].array || !path->subscripts.items[at] ||
            !(is_beside || (array->is_written && !is_one_row(builder, array, path, at))) ||
            stays_inside(builder, path, indices, at))
            continue;
        /* A member that is indexed through data is taken to keep to itself. */
        if (is_beside && indices[at])
            builder_refuse(builder, path->subscripts.items[at]->span, "alias",
                           "this subscript may run past '%s' into the next member",
                           expr_describe(builder->unit->arena, path->ranges.items[at].array));
        if (is_one_row(builder, array, path, at))
            continue;
        is_confined = false;
        for (int k = 0; k <= at; k++)
            indices[k] = isl_pw_aff_free(indices[k]);
    }
    return is_confined;
}
