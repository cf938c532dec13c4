/* Making a copy of an array, and pointing accesses at it. */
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
    const Expr **origins;
} Packing;

static int place_of_dimension(const Copy *copy, int dimension)
{
    return (dimension + copy->rotation) % copy->array->rank;
}

static const Expr **new_subscripts(const Packing *packing)
{
    return ARENA_ARRAY(packing->model->site.unit->arena, const Expr *, packing->copy->array->rank);
}

static const Expr *slot(const Packing *packing, const Expr *const *subscripts)
{
    const Unit *unit = packing->model->site.unit;
    const int rank = packing->copy->array->rank;
    const Expr **indices = new_subscripts(packing);
    for (int i = 0; i < rank; i++) {
        const Expr *index = subscripts[i]->type->is_unsigned
                                ? build_convert(unit->arena, &type_long, subscripts[i])
                                : subscripts[i];
        indices[place_of_dimension(packing->copy, i)] =
            tidy_sums(unit->arena, build_difference(unit->arena, index, packing->origins[i]));
    }
    return build_element(unit, build_variable(unit->arena, packing->buffer), indices, rank);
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
    const Expr **subscripts = new_subscripts(packing);
    for (int dimension = 0; dimension < packing->copy->array->rank; dimension++)
        subscripts[dimension] = subscript_of(packing->model, access, dimension);
    return slot(packing, subscripts);
}

typedef struct {
    const Packing *packings;
    int count;
    const Stmt *stmt; /* the one being redirected */
} Redirecting;

static const Expr *redirect(const Expr *expr, void *context)
{
    const Redirecting *redirecting = context;
    for (int k = 0; k < redirecting->count; k++) {
        const Copy *copy = redirecting->packings[k].copy;
        for (int i = 0; i < copy->accesses.count; i++) {
            const Access *access = copy->accesses.items[i];
            if (access->expr == expr && access->stmt == redirecting->stmt &&
                (!access->is_write || copy->replaces))
                return slot_of(&redirecting->packings[k], access);
        }
    }
    return NULL;
}

/* Statements may share nodes, as unrolled copies do, so each is redirected by its own accesses. */
static const Stmt *redirect_stmt(const Stmt *stmt, Redirecting *redirecting)
{
    Arena *arena = redirecting->packings[0].model->site.unit->arena;
    const Stmt *result = stmt;
    redirecting->stmt = stmt;
    for (int i = 0; i < stmt_expr_count(stmt); i++)
        result = stmt_with_expr(arena, result, i,
                                expr_map(arena, stmt_expr(stmt, i), redirect, redirecting));
    for (int i = 0; i < stmt_child_count(stmt); i++)
        result = stmt_with_child(arena, result, i, redirect_stmt(stmt_child(stmt, i), redirecting));
    for (int k = 0; k < redirecting->count; k++) {
        const Packing *packing = &redirecting->packings[k];
        for (int i = 0; i < packing->copy->accesses.count && !packing->copy->replaces; i++) {
            const Access *access = packing->copy->accesses.items[i];
            if (access->stmt == stmt && access->is_write)
                return build_sequence(
                    arena,
                    (const Stmt *[]){result,
                                     build_assign(arena, slot_of(packing, access), access->expr)},
                    2);
        }
    }
    return result;
}

static isl_pw_aff *extreme_of(isl_set *elements, int dimension, bool is_last)
{
    return poly_extreme(isl_set_copy(elements), poly_dimension(elements, dimension), is_last);
}

static isl_pw_aff *extent_of(isl_set *elements, int dimension)
{
    return poly_offset(isl_pw_aff_sub(extreme_of(elements, dimension, true),
                                      extreme_of(elements, dimension, false)),
                       1);
}

static int64_t bound_of(isl_set *elements, int dimension)
{
    int64_t longest = 0;
    return poly_greatest(extent_of(elements, dimension), &longest) && longest <= LARGEST_TILE
               ? longest
               : 0;
}

static void make_buffer(Packing *packing, isl_set *elements)
{
    NestModel *model = packing->model;
    Arena *arena = model->site.unit->arena;
    const Copy *copy = packing->copy;
    const Expr **extents = new_subscripts(packing);
    packing->origins = new_subscripts(packing);
    for (int i = 0; i < copy->array->rank; i++) {
        const int64_t bound = bound_of(elements, i);
        packing->origins[i] = render_value(model, extreme_of(elements, i, false), model->context);
        extents[place_of_dimension(copy, i)] =
            bound ? build_integer(arena, bound)
                  : tidy_sums(arena, render_value(model, extent_of(elements, i), model->context));
    }
    const Symbol *root = expr_root(copy->array->base);
    const char *name = root ? root->name : "array";
    packing->buffer =
        build_array(model->site.unit, arena_printf(arena, "%s_%s", name, copy->suffix),
                    type_mutable(arena, copy->array->type), extents, copy->array->rank);
}

/* The loops that copy the box around some elements into the buffer, or back. */
static const Stmt *transfer(const Packing *packing, isl_set *elements, bool goes_back)
{
    NestModel *model = packing->model;
    Arena *arena = model->site.unit->arena;
    const int rank = packing->copy->array->rank;
    const Expr **subscripts = new_subscripts(packing);
    for (int i = 0; i < rank; i++)
        subscripts[i] = build_variable(arena, symbol_fresh(arena,
                                                           rank == 1 ? "item"
                                                           : i       ? "column"
                                                                     : "row",
                                                           render_begin(model).type));
    const Expr *sides[] = {slot(packing, subscripts),
                           model_element(model, packing->copy->array, subscripts)};
    const Stmt *loops = build_assign(arena, sides[goes_back], sides[!goes_back]);
    for (int i = rank - 1; i >= 0; i--) {
        const Expr *first = render_value(model, extreme_of(elements, i, false), model->context);
        const Expr *last = render_value(model, extreme_of(elements, i, true), model->context);
        loops = build_loop(arena, subscripts[i]->as.symbol, first,
                           tidy_sums(arena, build_offset(arena, last, 1)), build_integer(arena, 1),
                           loops);
    }
    return loops;
}

/* Adds the loop to a list, or its body to that of the last loop if that has the same range. The
 * two copy different arrays. */
static void add_transfer(Arena *arena, StmtList *loops, const Stmt *loop)
{
    const Stmt *last = loops->count ? loops->items[loops->count - 1] : NULL;
    if (!last || !expr_equal(last->as.loop.first, loop->as.loop.first) ||
        !expr_equal(last->as.loop.limit, loop->as.loop.limit)) {
        VECTOR_PUSH(arena, loops, loop);
        return;
    }
    StmtList body = stmt_items(arena, last->as.loop.body);
    VECTOR_PUSH(
        arena, &body,
        stmt_rename(arena, loop->as.loop.body, loop->as.loop.counter, last->as.loop.counter));
    loops->items[loops->count - 1] = rewrite_with_body(arena, last, &body);
}

static isl_set *stored_elements(const NestModel *model, const Copy *copy, isl_set *all)
{
    isl_set *stored = isl_set_empty(isl_set_get_space(all));
    for (int i = 0; i < copy->accesses.count; i++)
        if (copy->accesses.items[i]->is_write)
            stored = isl_set_union(stored,
                                   isl_map_range(isl_map_copy(copy->accesses.items[i]->relation)));
    return isl_set_coalesce(isl_set_intersect_params(stored, isl_set_copy(model->context)));
}

/* Whether the elements are all those between their extremes, for any sizes. */
static bool is_filled_box(isl_set *elements)
{
    g_autoptr(isl_set) box = isl_set_universe(isl_set_get_space(elements));
    for (int i = 0; i < 2 * isl_set_dim(elements, isl_dim_set); i++) {
        isl_pw_aff *end = isl_pw_aff_insert_domain(extreme_of(elements, i / 2, i % 2),
                                                   isl_set_get_space(elements));
        box = isl_set_intersect(box, (i % 2 ? isl_pw_aff_le_set : isl_pw_aff_ge_set)(
                                         poly_dimension(elements, i / 2), end));
    }
    return poly_is_subset(box, elements);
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
    return poly_is_subset(elements, certain) && (has_whole_rows || is_filled_box(elements));
}

/* Going back, a copy must not store to elements between those that the nest may store to. */
static bool is_stored_whole(const NestModel *model, const Copy *copy, isl_set *all)
{
    g_autoptr(isl_set) stored = stored_elements(model, copy, all);
    return !copy->array->is_written || is_filled_box(stored);
}

/* What to copy: all that the nest touches, else what the accesses do. NULL if neither is safe. */
static isl_set *find_elements(const NestModel *model, const Copy *copy)
{
    const Array *array = copy->array;
    if ((array->rank != 2 && !copy->replaces) || array->declared_depth >= 0 ||
        !type_is_arithmetic(array->type))
        return NULL;
    g_autoptr(isl_set) all = model_touched(model, array);
    if (has_safe_box(model, array, all) && (!copy->replaces || is_stored_whole(model, copy, all)))
        return g_steal_pointer(&all);
    if (copy->replaces)
        return NULL;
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

int64_t copies_bound(const NestModel *model, const Copy *copy, int dimension)
{
    g_autoptr(isl_set) elements = find_elements(model, copy);
    return elements ? bound_of(elements, dimension) : 0;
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

Verdict copies_propose(NestModel *model, const Copy *copies, int count, const char *summary)
{
    Arena *arena = model->site.unit->arena;
    for (int i = 0; i < count; i++) {
        const Refusal *refusal = check_stores(model, &copies[i]);
        if (refusal)
            return (Verdict){.refusal = refusal};
    }
    isl_set **elements = ARENA_ARRAY(model->arena, isl_set *, count);
    for (int i = 0; i < count; i++)
        elements[i] = model_keep_set(model, find_elements(model, &copies[i]));
    for (int i = 0; i < count; i++) {
        needs_assume(model, isl_set_params(isl_set_copy(elements[i])));
        if (copies[i].replaces && copies[i].array->is_written)
            needs_assume(model, isl_set_params(stored_elements(model, &copies[i], elements[i])));
    }
    Packing *packings = ARENA_ARRAY(model->arena, Packing, count);
    StmtList items = {0}, after = {0};
    for (int i = 0; i < count && !model_refusal(model); i++) {
        g_autoptr(isl_set) box =
            isl_set_intersect_params(isl_set_copy(elements[i]), isl_set_copy(model->context));
        packings[i] = (Packing){.model = model, .copy = &copies[i]};
        make_buffer(&packings[i], box);
        add_transfer(arena, &items, transfer(&packings[i], box, false));
        g_autoptr(isl_set) stored = stored_elements(model, &copies[i], box);
        if (copies[i].replaces && copies[i].array->is_written)
            add_transfer(arena, &after, transfer(&packings[i], stored, true));
    }
    if (model_refusal(model))
        return (Verdict){.refusal = model->refusal};
    Verdict verdict = {.summary = summary, .needs = needs_guard(model)};
    VECTOR_PUSH(arena, &items,
                redirect_stmt(model->site.stmt, &(Redirecting){packings, count, NULL}));
    rewrite_append(arena, &items, &after);
    verdict.replacement = build_sequence(arena, items.items, items.count);
    for (int i = 0; i < count; i++)
        VECTOR_PUSH(arena, &verdict.needs.buffers, packings[i].buffer);
    return model_refusal(model) ? (Verdict){.refusal = model->refusal} : verdict;
}
