/* Making a copy of a matrix, and pointing accesses at it. */
#include "schedule/copies.h"

#include "il/build.h"
#include "il/tidy.h"
#include "model/needs.h"
#include "model/pairs.h"
#include "model/render.h"
#include "rewrite/rewrite.h"

/* An extent that is bounded by less than this is a tile's, and the buffer takes the bound. */
enum { LARGEST_TILE = 1024 };

typedef struct {
    NestModel *model;
    const Copy *copy;
    const Symbol *buffer;
    const Expr *origins[2];
    const Stmt *stmt; /* the one being redirected */
} Packing;

static const Expr *slot(const Packing *packing, const Expr *const *subscripts)
{
    const Unit *unit = packing->model->site.unit;
    const Expr *indices[2];
    for (int i = 0; i < 2; i++) {
        const Expr *index = subscripts[i]->type->is_unsigned
                                ? build_convert(unit->arena, &type_long, subscripts[i])
                                : subscripts[i];
        indices[packing->copy->transposes ? 1 - i : i] =
            tidy_sums(unit->arena, build_difference(unit->arena, index, packing->origins[i]));
    }
    return build_element(unit, build_variable(unit->arena, packing->buffer), indices, 2);
}

/* One subscript of an access, also where the source has flattened it: the counters are made sizes,
 * so that it can be rendered as a function of those. */
static const Expr *subscript_of(NestModel *model, const Access *access, int dimension)
{
    isl_map *relation = isl_map_copy(access->relation);
    for (int i = 0; i < access->statement->depth; i++) {
        const ModelLoop *loop = access->statement->loops[i];
        const Size *counter =
            model_size(model, build_variable(model->site.unit->arena, loop->counter));
        isl_pw_aff *value = poly_dimension(access->statement->domain, i);
        relation = isl_map_intersect_domain(
            relation, isl_pw_aff_eq_set(value, model_size_on(counter, access->statement->domain)));
    }
    isl_set *element = isl_map_range(relation);
    g_autoptr(isl_set) reached = isl_set_params(isl_set_copy(element));
    return render_value(model, isl_set_dim_max(element, dimension), reached);
}

static const Expr *slot_of(const Packing *packing, const Access *access)
{
    const Expr *subscripts[2];
    for (int dimension = 0; dimension < 2; dimension++)
        subscripts[dimension] = subscript_of(packing->model, access, dimension);
    return slot(packing, subscripts);
}

static const Expr *redirect(const Expr *expr, void *context)
{
    const Packing *packing = context;
    for (int i = 0; i < packing->copy->accesses.count; i++) {
        const Access *access = packing->copy->accesses.items[i];
        if (access->expr == expr && access->stmt == packing->stmt && !access->is_write)
            return slot_of(packing, access);
    }
    return NULL;
}

/* Statements may share nodes, as unrolled copies do, so each is redirected by its own accesses. */
static const Stmt *redirect_stmt(const Stmt *stmt, void *context)
{
    Packing *packing = context;
    Arena *arena = packing->model->site.unit->arena;
    const Stmt *result = stmt;
    packing->stmt = stmt;
    for (int i = 0; i < stmt_expr_count(stmt); i++)
        result = stmt_with_expr(arena, result, i,
                                expr_map(arena, stmt_expr(stmt, i), redirect, packing));
    for (int i = 0; i < stmt_child_count(stmt); i++)
        result = stmt_with_child(arena, result, i, redirect_stmt(stmt_child(stmt, i), packing));
    for (int i = 0; i < packing->copy->accesses.count; i++) {
        const Access *access = packing->copy->accesses.items[i];
        if (access->stmt == stmt && access->is_write)
            return build_sequence(
                arena,
                (const Stmt *[]){result,
                                 build_assign(arena, slot_of(packing, access), access->expr)},
                2);
    }
    return result;
}

/* Makes the buffer, and returns the loops that fill it. */
static const Stmt *fill(Packing *packing, isl_set *touched)
{
    NestModel *model = packing->model;
    Arena *arena = model->site.unit->arena;
    const Expr *first[2], *last[2], *extents[2], *subscripts[2];
    for (int i = 0; i < 2; i++) {
        isl_pw_aff *least = poly_extreme(isl_set_copy(touched), poly_dimension(touched, i), false),
                   *most = poly_extreme(isl_set_copy(touched), poly_dimension(touched, i), true);
        first[i] = render_value(model, isl_pw_aff_copy(least), model->context);
        last[i] = render_value(model, isl_pw_aff_copy(most), model->context);
        isl_pw_aff *span = isl_pw_aff_sub(most, least);
        int64_t longest = 0;
        const bool is_bounded = poly_integer(isl_pw_aff_max_val(isl_pw_aff_copy(span)), &longest) &&
                                longest < LARGEST_TILE;
        const Expr *extent =
            tidy_sums(arena, render_value(model, poly_offset(span, 1), model->context));
        extents[packing->copy->transposes ? 1 - i : i] =
            is_bounded ? build_integer(arena, longest + 1) : extent;
        packing->origins[i] = first[i];
        subscripts[i] = build_variable(
            arena, symbol_fresh(arena, i ? "column" : "row", render_begin(model).type));
    }
    const Symbol *root = expr_root(packing->copy->array->base);
    packing->buffer = build_array(
        model->site.unit,
        arena_printf(arena, "%s_%s", root ? root->name : "array", packing->copy->suffix),
        packing->copy->array->type, extents, 2);
    const Stmt *copy = build_assign(arena, slot(packing, subscripts),
                                    model_element(model, packing->copy->array, subscripts));
    for (int i = 1; i >= 0; i--)
        copy = build_loop(arena, subscripts[i]->as.symbol, first[i],
                          tidy_sums(arena, build_offset(arena, last[i], 1)),
                          build_integer(arena, 1), copy);
    return copy;
}

/* Whether the box around some elements is known to lie inside the matrix. */
static bool has_safe_box(const NestModel *model, const Array *array, isl_set *elements)
{
    g_autoptr(isl_set) certain = isl_set_empty(isl_set_get_space(elements));
    for (int i = 0; i < model->accesses.count; i++)
        if (model->accesses.items[i]->array == array && model->accesses.items[i]->is_certain)
            certain = isl_set_union(
                certain, isl_map_range(isl_map_copy(model->accesses.items[i]->relation)));
    /* The model keeps subscripts in their rows only where the nest writes the array. */
    const bool has_whole_rows =
        !array->strides.count && !array->is_table && array->steps.count == 1 && array->is_written;
    return poly_is_subset(elements, certain) &&
           (has_whole_rows || isl_set_is_box(elements) == isl_bool_true);
}

/* What to copy: all that the nest touches, else what the accesses do. NULL if neither is safe. */
static isl_set *find_elements(const NestModel *model, const Copy *copy)
{
    const Array *array = copy->array;
    if (array->rank != 2 || array->declared_depth >= 0 || !type_is_arithmetic(array->type))
        return NULL;
    g_autoptr(isl_set) all = model_touched(model, array);
    if (has_safe_box(model, array, all))
        return g_steal_pointer(&all);
    isl_set *own = isl_set_empty(isl_set_get_space(all));
    for (int i = 0; i < copy->accesses.count; i++)
        own = isl_set_union(own, isl_map_range(isl_map_copy(copy->accesses.items[i]->relation)));
    own = isl_set_coalesce(isl_set_intersect_params(own, isl_set_copy(model->context)));
    return has_safe_box(model, array, own) ? own : isl_set_free(own);
}

bool copies_can_take(const NestModel *model, const Copy *copy)
{
    g_autoptr(isl_set) elements = find_elements(model, copy);
    return elements && copy->accesses.count;
}

bool copies_can_redirect(const NestModel *model, const Access *access)
{
    for (int i = 0; i < model->accesses.count; i++) {
        const Access *other = model->accesses.items[i];
        if (other->expr == access->expr && other->stmt == access->stmt &&
            other->statement != access->statement)
            return false;
    }
    return access->statement && access->is_exact && access->expr && access->stmt->kind != STMT_LOOP;
}

static bool is_copied(const Copy *copy, const Access *access)
{
    for (int i = 0; i < copy->accesses.count; i++)
        if (copy->accesses.items[i] == access)
            return true;
    return false;
}

/* The copy reads ahead of the nest, so a store that reaches a redirected read must be repeated. */
static const Refusal *check_stores(NestModel *model, const Copy *copy)
{
    for (int i = 0; i < model->accesses.count; i++) {
        const Access *store = model->accesses.items[i];
        if (store->array != copy->array || !store->is_write || is_copied(copy, store))
            continue;
        for (int k = 0; k < copy->accesses.count; k++) {
            const Access *read = copy->accesses.items[k];
            g_autoptr(isl_map) pairs =
                read->is_write ? NULL : dependence_reaching(model, store, read);
            if (!read->is_write && isl_map_is_empty(pairs) != isl_bool_true)
                return dependence_explain(model, store->statement, read->statement,
                                          g_steal_pointer(&pairs), "which a copy would miss");
        }
    }
    return NULL;
}

Verdict copies_propose(NestModel *model, const Copy *copy, const char *summary)
{
    const Refusal *refusal = check_stores(model, copy);
    if (refusal)
        return (Verdict){.refusal = refusal};
    Arena *arena = model->site.unit->arena;
    Packing packing = {.model = model, .copy = copy};
    g_autoptr(isl_set) elements = find_elements(model, copy);
    needs_assume(model, isl_set_params(isl_set_copy(elements)));
    elements = isl_set_intersect_params(elements, isl_set_copy(model->context));
    const Stmt *loops = fill(&packing, elements);
    Verdict verdict = {.summary = summary, .needs = needs_guard(model)};
    verdict.replacement = build_sequence(
        arena, (const Stmt *[]){loops, redirect_stmt(model->site.stmt, &packing)}, 2);
    VECTOR_PUSH(arena, &verdict.needs.buffers, packing.buffer);
    return model_refusal(model) ? (Verdict){.refusal = model->refusal} : verdict;
}
