/* From subscripts to access relations, with delinearization.
 *
 * A flattened subscript such as (i * ny + j) * nz + k is not affine. It is read as [i][j][k] on the
 * assumption that 0 <= j < ny and 0 <= k < nz, under which the two forms name the same elements. */
#include "il/build.h"
#include "il/polynomial.h"
#include "model/build/builder.h"

#include <string.h>

enum { MAX_STRIDES = TERM_MOST_FACTORS };

/* Flattened subscripts, multiplied out until each term is an index times strides. */
typedef struct {
    const Builder *builder;
    const ExprList *strides; /* tells which side of n * m is the stride */
    Polynomial sum;
    bool may_wrap; /* in 32 bits */
} Flattened;

typedef struct {
    const Builder *builder;
    bool found;
} CounterSearch;

static bool find_counter(const Expr *expr, void *context)
{
    CounterSearch *search = context;
    search->found |= expr->kind == EXPR_VARIABLE &&
                     (affine_loop_of(search->builder, expr->as.symbol) ||
                      symbol_list_has(&search->builder->enclosing, expr->as.symbol));
    return !search->found;
}

static bool has_counter(const Builder *builder, const Expr *expr)
{
    CounterSearch search = {builder, false};
    expr_walk(expr, find_counter, &search);
    return search.found;
}

static bool is_product(const Expr *expr)
{
    return expr->kind == EXPR_BINARY && expr->as.op == OP_MULTIPLY;
}

/* Leaves out parentheses and widening casts, but not a macro's name. */
static const Expr *bare(const Expr *expr)
{
    while (expr->kind == EXPR_PAREN ||
           (expr->kind == EXPR_CONVERT && expr->operands.items[0]->type->kind == TYPE_INTEGER &&
            expr->type->kind == TYPE_INTEGER && expr->type->size == 8))
        expr = expr->operands.items[0];
    return expr;
}

static bool list_has(const Expr *const *list, int count, const Expr *expr)
{
    for (int i = 0; i < count; i++)
        if (expr_equal(list[i], bare(expr)))
            return true;
    return false;
}

static bool add_factor(const Builder *builder, Term *term, const Expr *factor)
{
    int64_t value = 0;
    factor = bare(factor);
    if (expr_constant(factor, &value))
        return !__builtin_mul_overflow(term->scale, value, &term->scale);
    if (is_product(factor))
        return add_factor(builder, term, factor->operands.items[0]) &&
               add_factor(builder, term, factor->operands.items[1]);
    if (term->factor_count == MAX_STRIDES || !affine_is_invariant(builder, factor) ||
        !affine_is_value(builder, factor))
        return false;
    term->factors[term->factor_count++] = factor;
    return true;
}

/* Which operand of a product is the stride, or -1. */
static int stride_side(const Builder *builder, const Expr *product, const ExprList *strides)
{
    int64_t value = 0;
    const Expr *const *operands = product->operands.items;
    for (int side = 1; side >= 0; side--)
        if (expr_constant(operands[side], &value) ||
            (!has_counter(builder, operands[side]) && has_counter(builder, operands[1 - side])))
            return side;
    for (int side = 1; side >= 0; side--)
        if (list_has(strides->items, strides->count, operands[side]))
            return side;
    return -1;
}

static bool has_stride(const Builder *builder, const Expr *expr, const ExprList *strides)
{
    int64_t value = 0;
    int side = is_product(expr) ? stride_side(builder, expr, strides) : -1;
    if (side >= 0 && !expr_constant(expr->operands.items[side], &value))
        return true;
    bool is_arithmetic = expr->kind == EXPR_BINARY || expr->kind == EXPR_UNARY ||
                         expr->kind == EXPR_PAREN || expr->kind == EXPR_MACRO ||
                         expr->kind == EXPR_CONVERT;
    for (int i = 0; is_arithmetic && i < expr->operands.count; i++)
        if (has_stride(builder, expr->operands.items[i], strides))
            return true;
    return false;
}

static bool opens(const Expr *expr, void *context)
{
    Flattened *flat = context;
    if (expr->type->kind != TYPE_INTEGER || expr->type->size < type_int.size ||
        !has_stride(flat->builder, expr, flat->strides))
        return false;
    bool narrows =
        expr->kind == EXPR_CONVERT && expr->operands.items[0]->type->size > expr->type->size;
    flat->may_wrap |=
        expr->type->size < 8 && (narrows || affine_may_wrap(flat->builder, expr->type));
    return true;
}

static const Expr *multiply(const Expr *product, Term *term, void *context)
{
    const Flattened *flat = context;
    int side = stride_side(flat->builder, product, flat->strides);
    bool is_added = side >= 0 && add_factor(flat->builder, term, product->operands.items[side]);
    return is_added ? product->operands.items[1 - side] : NULL;
}

/* Adds a subscript's terms to the sum, as far as they are affine, and tells whether all are. */
static bool expand(Flattened *flat, const Expr *subscript)
{
    const PolynomialRules rules = {
        .opens = opens, .multiply = multiply, .largest_scale = INT64_MAX, .context = flat};
    Polynomial *sum = &flat->sum;
    const int first = sum->terms.count;
    polynomial_expand(flat->builder->model->arena, sum, subscript, 1, &rules);
    for (int i = first; i < sum->terms.count; i++) {
        const Expr *atom = sum->terms.items[i].atom;
        bool is_index =
            atom->type->kind == TYPE_INTEGER && !has_stride(flat->builder, atom, flat->strides);
        if (!is_index || !affine_is_value(flat->builder, atom)) {
            sum->terms.count = i + is_index; /* any index still reveals its strides */
            return false;
        }
    }
    return true;
}

/* Whether the term's factors are the last strides, in any order. */
static bool is_level(const Term *term, const ExprList *strides)
{
    bool taken[MAX_STRIDES] = {false};
    if (term->factor_count > strides->count)
        return false;
    for (int i = 0; i < term->factor_count; i++) {
        int match = strides->count - term->factor_count;
        while (match < strides->count &&
               (taken[match] || !expr_equal(strides->items[match], term->factors[i])))
            match++;
        if (match == strides->count)
            return false;
        taken[match] = true;
    }
    return true;
}

/* Puts the term's one new factor in front of the strides, if the others are the strides. */
static void extend_strides(Arena *arena, ExprList *strides, const Term *term)
{
    for (int i = 0; term->factor_count == strides->count + 1 && i < term->factor_count; i++) {
        ExprList longer = {0};
        VECTOR_PUSH(arena, &longer, term->factors[i]);
        for (int j = 0; j < strides->count; j++)
            VECTOR_PUSH(arena, &longer, strides->items[j]);
        if (is_level(term, &longer))
            *strides = longer;
    }
}

bool subscript_same_path(const Array *a, const Array *b)
{
    return a->is_pointee == b->is_pointee && strcmp(a->shape, b->shape) == 0 &&
           expr_equal(a->base, b->base);
}

static bool can_be_flat(const Path *path)
{
    return path->subscripts.count == 1 && path->subscripts.items[0];
}

/* The strides that the accesses along this path agree on. */
static ExprList find_strides(Builder *builder, const Array *array)
{
    const Position place = builder->place;
    const ExprList none = {0};
    ExprList strides = {0};
    Flattened all = {.builder = builder, .strides = &none};
    for (int i = 0; i < builder->pending.count; i++) {
        const PendingAccess *pending = &builder->pending.items[i];
        builder->place = pending->place;
        if (can_be_flat(&pending->path) && subscript_same_path(&pending->path.array, array))
            expand(&all, pending->path.subscripts.items[0]);
    }
    for (int round = 0; round < MAX_STRIDES; round++)
        for (int i = 0; i < all.sum.terms.count; i++)
            extend_strides(builder->model->arena, &strides, &all.sum.terms.items[i]);
    builder->place = place;
    return strides;
}

static Array *array_of(Builder *builder, const Path *path)
{
    NestModel *model = builder->model;
    for (int i = 0; i < model->arrays.count; i++)
        if (subscript_same_path(model->arrays.items[i], &path->array))
            return model->arrays.items[i];
    Array *array = arena_copy(model->arena, &path->array, sizeof *array);
    if (can_be_flat(path))
        array->strides = find_strides(builder, array);
    array->rank = path->subscripts.count + array->strides.count;
    array->id = builder_id(model, 'A', model->arrays.count, array);
    const Symbol *named = array->is_pointee ? NULL : expr_variable(array->base);
    array->declared_depth =
        GPOINTER_TO_INT(g_hash_table_lookup(builder->declared_depth, named)) - 1;
    array->is_hidden = named && !symbol_list_has(&builder->shared, named);
    for (int i = 0; i < builder->pending.count; i++)
        array->is_written |= builder->pending.items[i].access->is_write &&
                             subscript_same_path(&builder->pending.items[i].path.array, array);
    VECTOR_PUSH(model->arena, &model->arrays, array);
    return array;
}

/* Whether the index can stay inside a long row. */
static bool can_fit(const Builder *builder, isl_pw_aff *index, isl_pw_aff *extent)
{
    isl_set *domain = builder->place.domain;
    isl_set *spills = isl_set_intersect(
        rows_outside(isl_pw_aff_copy(index), isl_pw_aff_copy(extent)), isl_set_copy(domain));
    isl_set *is_long = isl_set_intersect(
        isl_pw_aff_nonneg_set(poly_offset(isl_pw_aff_copy(extent), -64)), isl_set_copy(domain));
    isl_pw_aff_free(index);
    return !poly_is_empty(isl_set_subtract(isl_set_params(is_long), isl_set_params(spills)));
}

/* In a[i * n + j - n] the last term belongs to the row: moves such terms up. */
static void carry(const Builder *builder, isl_pw_aff **row, isl_pw_aff **index, isl_pw_aff *extent)
{
    static const int tries[] = {0, 1, -1, 2, -2, 3, -3};
    for (size_t i = 0; i < G_N_ELEMENTS(tries); i++) {
        isl_pw_aff *moved =
            isl_pw_aff_sub(isl_pw_aff_copy(*index), poly_scale(isl_pw_aff_copy(extent), tries[i]));
        if (can_fit(builder, isl_pw_aff_copy(moved), extent)) {
            isl_pw_aff_free(*index);
            *index = moved;
            *row = poly_offset(*row, tries[i]);
            return;
        }
        isl_pw_aff_free(moved);
    }
}

static void exclude_here(Builder *builder, isl_set *set)
{
    builder_exclude(builder, isl_set_intersect(set, isl_set_copy(builder->place.domain)));
}

static void assume_rows(Builder *builder, const Array *array, isl_pw_aff **indices, bool may_wrap)
{
    /* Bounds on each extent whose product stays below 2^31. */
    static const int64_t safe_extents[MAX_STRIDES + 1] = {0, 46340, 1290, 215, 73};
    const int64_t safe = safe_extents[array->strides.count];
    for (int i = array->strides.count; i > 0; i--) {
        g_autoptr(isl_pw_aff) extent = affine_value(builder, array->strides.items[i - 1]);
        carry(builder, &indices[i - 1], &indices[i], extent);
        if (array->is_written || may_wrap)
            exclude_here(builder,
                         rows_outside(isl_pw_aff_copy(indices[i]), isl_pw_aff_copy(extent)));
        else
            exclude_here(builder, isl_pw_aff_pos_set(isl_pw_aff_neg(isl_pw_aff_copy(extent))));
        if (may_wrap)
            exclude_here(builder,
                         isl_set_complement(poly_within(isl_pw_aff_copy(extent), 0, safe)));
    }
    if (may_wrap)
        exclude_here(builder,
                     isl_set_complement(poly_within(isl_pw_aff_copy(indices[0]), 0, safe - 1)));
}

/* Leaves the indices NULL if the subscript does not fit the array's strides. */
static void unflatten(Builder *builder, const Array *array, const Expr *subscript,
                      isl_pw_aff **indices)
{
    Flattened flat = {.builder = builder, .strides = &array->strides};
    if (!expand(&flat, subscript))
        return;
    const Polynomial sum = flat.sum;
    for (int i = 0; i < sum.terms.count; i++)
        if (!is_level(&sum.terms.items[i], &array->strides))
            return;
    for (int i = 0; i < array->rank; i++)
        indices[i] = poly_constant(builder->place.domain, 0);
    for (int i = 0; i < sum.terms.count; i++) {
        const Term *term = &sum.terms.items[i];
        isl_pw_aff **index = &indices[array->rank - 1 - term->factor_count];
        *index = isl_pw_aff_add(*index, poly_scale(affine_value(builder, term->atom), term->scale));
    }
    assume_rows(builder, array, indices, flat.may_wrap);
}

static unsigned counters_in(const Builder *builder, isl_pw_aff *index, const Expr *subscript)
{
    unsigned counters = 0;
    for (const ModelLoop *loop = builder->place.loop; loop; loop = loop->outer)
        if (index ? isl_pw_aff_involves_dims(index, isl_dim_in, (unsigned)loop->depth, 1) ==
                        isl_bool_true
                  : subscript && expr_mentions(subscript, loop->counter))
            counters |= 1U << loop->depth;
    return counters;
}

/* From a domain to the elements with these indices, which it takes. A NULL index is any. Plain
 * linear ones are joined as functions, which is several times quicker than joining maps. */
static isl_map *map_of_indices(isl_set *domain, isl_pw_aff **indices, int rank)
{
    isl_multi_aff *linear = isl_multi_aff_zero(isl_space_from_domain(isl_set_get_space(domain)));
    int i = 0;
    for (; i < rank && indices[i] && isl_pw_aff_isa_aff(indices[i]) == isl_bool_true; i++)
        linear = isl_multi_aff_flat_range_product(
            linear, isl_multi_aff_from_aff(isl_pw_aff_as_aff(indices[i])));
    isl_map *map = isl_map_intersect_domain(isl_map_from_multi_aff(linear), isl_set_copy(domain));
    for (; i < rank; i++)
        map = indices[i] ? isl_map_flat_range_product(map, isl_map_from_pw_aff(indices[i]))
                         : isl_map_add_dims(map, isl_dim_out, 1);
    return map;
}

/* The map from the place's domain to the elements that a path may name. */
static isl_map *relate(Builder *builder, const Array *array, const Path *path, Access *access)
{
    isl_pw_aff **indices = ARENA_ARRAY(builder->model->arena, isl_pw_aff *, array->rank);
    if (array->strides.count && path->subscripts.items[0])
        unflatten(builder, array, path->subscripts.items[0], indices);
    for (int i = 0; !array->strides.count && i < array->rank; i++)
        if (path->subscripts.items[i] && affine_is_value(builder, path->subscripts.items[i]))
            indices[i] = affine_value(builder, path->subscripts.items[i]);
    access->may_spill =
        access->statement && !array->strides.count && !rows_confine(builder, array, path, indices);
    access->is_exact = true;
    access->varies = ARENA_ARRAY(builder->model->arena, unsigned, array->rank);
    for (int i = 0; i < array->rank; i++) {
        access->is_exact &= indices[i] != NULL;
        access->varies[i] =
            counters_in(builder, indices[i], path->subscripts.items[array->strides.count ? 0 : i]);
    }
    isl_map *relation = map_of_indices(builder->place.domain, indices, array->rank);
    return isl_map_set_tuple_id(isl_map_coalesce(relation), isl_dim_out, isl_id_copy(array->id));
}

/* An instance stands for every iteration of the loops inside its statement. */
static isl_map *forget_inner_loops(Access *access, isl_map *relation)
{
    const int depth = access->statement->depth, inner = isl_map_dim(relation, isl_dim_in) - depth;
    if (inner <= 0)
        return relation;
    access->is_exact = access->is_certain = access->is_reached = false;
    for (int i = 0; i < access->array->rank; i++)
        access->varies[i] &= (1U << depth) - 1;
    return isl_map_project_out(relation, isl_dim_in, (unsigned)depth, (unsigned)inner);
}

void subscript_finish(Builder *builder)
{
    NestModel *model = builder->model;
    /* Reading a subscript may add the accesses of a new size. */
    for (int i = 0; i < builder->pending.count && !model_refusal(model); i++) {
        const PendingAccess pending = builder->pending.items[i];
        Access *access = pending.access;
        builder->place = pending.place;
        access->array = array_of(builder, &pending.path);
        if (pending.seemed_fixed && access->statement && access->array->is_written)
            builder_refuse(builder, access->expr->span, "alias",
                           "'%s' may change in the nest under another name; use one name for it",
                           model_array_name(model, access->array));
        isl_map *relation = relate(builder, access->array, &pending.path, access);
        affine_settle(builder);
        access->is_reached = access->is_certain;
        access->is_certain &= access->is_exact;
        access->is_bounded = access->is_exact;
        if (access->statement) {
            relation = isl_map_set_tuple_id(forget_inner_loops(access, relation), isl_dim_in,
                                            isl_set_get_tuple_id(access->statement->domain));
            VECTOR_PUSH(model->arena, &access->statement->accesses, access);
        }
        access->relation = model_keep_map(model, relation);
        VECTOR_PUSH(model->arena, &model->accesses, access);
    }
}

isl_set *subscript_point(Builder *builder, const Array *array, const Expr *lvalue)
{
    Path path;
    if (!access_path(builder, lvalue, &path) || !subscript_same_path(&path.array, array))
        return NULL;
    Access access = {0};
    isl_set *point = isl_map_range(relate(builder, array, &path, &access));
    point = isl_set_subtract(point,
                             isl_set_intersect_params(isl_set_universe(isl_set_get_space(point)),
                                                      isl_set_params(affine_take_wraps(builder))));
    return access.is_exact ? point : isl_set_free(point);
}
