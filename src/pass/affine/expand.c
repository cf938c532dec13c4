/* expand: gives each iteration its own copy of a temporary, which removes the dependences that it
 * carries.
 *
 *     for i: { s = 0; for k: s += ...; c[i] = s; }
 *         ->    for i: { c[i] = 0; for k: c[i] += ...; }
 *
 * Legal where exact data flow shows that no value passes between the iterations. The copy is the
 * element that the value ends up in, if nothing else touches that meanwhile; else an element of a
 * new array. A value that outlives the nest is copied back. */
#include "effects/liveness.h"
#include "il/build.h"
#include "il/tidy.h"
#include "model/needs.h"
#include "model/pairs.h"
#include "model/render.h"
#include "model/web.h"
#include "schedule/order.h"

enum { VARIABLE, RANK };

typedef struct {
    NestModel *model;
    const Unit *unit;
    int rank; /* the most dimensions that a new array may have */
    SymbolList buffers;
    StmtList copies;    /* back, after the nest */
    AccessList claimed; /* stores whose elements already hold a temporary */
    GString *names;
} Expander;

/* Where a web's values are to live. */
typedef struct {
    const Expander *expander;
    const Web *web;
    const Array *array;
    const Expr *element; /* for a scalar kept in place */
    const Symbol *buffer;
    int first_loop, loops;
    const Expr *origins[MODEL_MAX_DEPTH],
        *extents[MODEL_MAX_DEPTH]; /* of the loops, then of the array */
} Storage;

static const ModelStatement *first_statement(const Web *web)
{
    return web->accesses.items[0]->statement;
}

static const Expr *from_origin(const Storage *storage, int dimension, const Expr *index)
{
    Arena *arena = storage->expander->unit->arena;
    if (index->type->is_unsigned)
        index = build_convert(arena, &type_long, index);
    return tidy_sums(arena, build_difference(arena, index, storage->origins[dimension]));
}

static const Expr *storage_of(const Storage *storage, const Expr *const *counters,
                              const Expr *const *subscripts)
{
    const Unit *unit = storage->expander->unit;
    const Expr *indices[MODEL_MAX_DEPTH];
    for (int i = 0; i < storage->loops + storage->array->rank; i++)
        indices[i] = from_origin(storage, i,
                                 i < storage->loops ? counters[i] : subscripts[i - storage->loops]);
    return build_element(unit, build_variable(unit->arena, storage->buffer), indices,
                         storage->loops + storage->array->rank);
}

static const Expr *move_access(const Expr *expr, void *context)
{
    const Storage *storage = context;
    const Unit *unit = storage->expander->unit;
    const bool is_scalar = storage->array->rank == 0;
    if (expr->kind != (is_scalar ? EXPR_VARIABLE : EXPR_ELEMENT) ||
        !expr_equal(is_scalar ? expr : expr->operands.items[0], storage->array->base))
        return NULL;
    if (storage->element)
        return storage->element;
    const Expr *counters[MODEL_MAX_DEPTH], *subscripts[MODEL_MAX_DEPTH];
    for (int i = 0; i < storage->loops; i++)
        counters[i] = build_variable(
            unit->arena, first_statement(storage->web)->loops[storage->first_loop + i]->counter);
    for (int i = 0; i < storage->array->rank; i++)
        subscripts[i] = unit_subscript(unit, expr, i);
    return storage_of(storage, counters, subscripts);
}

static void move_web(Storage *storage)
{
    Arena *arena = storage->expander->unit->arena;
    for (int i = 0; i < storage->web->accesses.count; i++) {
        ModelStatement *statement = storage->web->accesses.items[i]->statement;
        if (i && statement == storage->web->accesses.items[i - 1]->statement)
            continue;
        const Stmt *stmt = stmt_map_exprs(arena, statement->stmt, move_access, storage);
        bool is_idle = stmt->kind == STMT_ASSIGN && stmt->as.assign.op == OP_NONE &&
                       expr_equal(stmt->as.assign.target, stmt->as.assign.value);
        statement->stmt = is_idle ? build_sequence(arena, NULL, 0) : stmt;
    }
}

/* Whether an access may touch the store's element while the web's value is alive in it. */
static bool interferes(const NestModel *model, const Web *web, const Access *store,
                       const Access *access)
{
    const ModelStatement *first = first_statement(web), *statement = access->statement;
    if (access == store || access->array != store->array || !statement ||
        statement->serial < first->serial || statement->serial > store->statement->serial)
        return false;
    if (statement == first && !access->is_write && first->stmt->kind == STMT_ASSIGN)
        return false;
    isl_map *pairs = isl_map_apply_range(isl_map_copy(access->relation),
                                         isl_map_reverse(isl_map_copy(store->relation)));
    return !poly_map_is_empty(isl_map_intersect_params(dependence_within(pairs, web->depth),
                                                       isl_set_copy(model->context)));
}

/* The store that ends the web, if its element can hold the scalar all along. */
static const Access *find_store(const Expander *expander, const Web *web, const Array *scalar)
{
    const NestModel *model = expander->model;
    const ModelStatement *first = first_statement(web),
                         *last = web->accesses.items[web->accesses.count - 1]->statement;
    if (last->stmt->kind != STMT_ASSIGN || last->stmt->as.assign.op != OP_NONE || first == last ||
        last->depth != web->depth || first->depth != web->depth || last->is_conditional)
        return NULL;
    const Access *store = last->accesses.items[last->accesses.count - 1];
    if (!store->is_write || !store->is_certain || store->array == scalar ||
        !type_equal(store->array->type, scalar->type) || !store->array->rank ||
        store->array->declared_depth >= 0 || expr_is_bit_field(last->stmt->as.assign.target))
        return NULL;
    unsigned varies = 0;
    for (int i = 0; i < store->array->rank; i++)
        varies |= store->varies[i];
    for (int i = 0; i < expander->claimed.count; i++)
        if (expander->claimed.items[i]->array == store->array &&
            model_common_depth(expander->claimed.items[i]->statement, last) >=
                MIN(web->depth, expander->claimed.items[i]->statement->depth))
            return NULL;
    for (int i = 0; i < model->accesses.count; i++)
        if (interferes(model, web, store, model->accesses.items[i]))
            return NULL;
    const Expr *element = last->stmt->as.assign.target;
    for (int i = 0; i < last->accesses.count; i++) {
        const Array *used = last->accesses.items[i]->array;
        if (used->is_written && !used->steps.count &&
            expr_mentions(element, expr_variable(used->base)))
            return NULL;
    }
    return varies & (1U << (web->depth - 1)) ? store : NULL;
}

/* Sets the origin and the extent of one dimension of the new array. */
static void measure(Storage *storage, int dimension, isl_set *set, int index)
{
    NestModel *model = storage->expander->model;
    isl_pw_aff *least = poly_extreme(isl_set_copy(set), poly_dimension(set, index), false);
    isl_pw_aff *span = isl_pw_aff_sub(
        poly_extreme(isl_set_copy(set), poly_dimension(set, index), true), isl_pw_aff_copy(least));
    isl_pw_aff *extent =
        isl_pw_aff_union_max(poly_offset(span, 1), poly_constant(model->context, 1));
    storage->origins[dimension] = render_value(model, least, model->context);
    storage->extents[dimension] =
        tidy_sums(model->site.unit->arena, render_value(model, extent, model->context));
}

/* The iteration in which all the web's live-out values are written, as a set; NULL if there are
 * several, or if what it writes does not fill a box. */
static isl_set *last_iteration(const Storage *storage, isl_set *elements)
{
    const NestModel *model = storage->expander->model;
    isl_map *written = NULL;
    for (int i = 0; i < storage->web->accesses.count; i++) {
        const Access *access = storage->web->accesses.items[i];
        if (!access->is_write)
            continue;
        isl_map *own = isl_map_intersect_domain(
            isl_map_copy(access->relation),
            isl_union_set_extract_set(storage->web->last_writes,
                                      isl_set_get_space(access->statement->domain)));
        own = isl_map_project_out(own, isl_dim_in, (unsigned)storage->web->depth,
                                  (unsigned)(access->statement->depth - storage->web->depth));
        own = isl_map_reset_tuple_id(own, isl_dim_in);
        written = written ? isl_map_union(written, own) : own;
        if (!access->is_certain) {
            isl_map_free(written);
            return NULL;
        }
    }
    g_autoptr(isl_set) iteration = isl_set_coalesce(isl_map_domain(isl_map_copy(written)));
    g_autoptr(isl_set) live_out = isl_map_range(written);
    g_autoptr(isl_set) wanted =
        isl_set_intersect_params(isl_set_copy(elements), isl_set_params(isl_set_copy(iteration)));
    bool is_simple = isl_set_is_singleton(iteration) == isl_bool_true &&
                     poly_is_subset(wanted, live_out) &&
                     (!storage->array->rank || isl_set_is_box(wanted) == isl_bool_true);
    return is_simple && !model->refusal ? g_steal_pointer(&iteration) : NULL;
}

static const Stmt *copy_back(const Storage *storage, isl_set *iteration)
{
    NestModel *model = storage->expander->model;
    Arena *arena = storage->expander->unit->arena;
    const Expr *counters[MODEL_MAX_DEPTH], *subscripts[MODEL_MAX_DEPTH];
    for (int i = 0; i < storage->loops; i++)
        counters[i] =
            render_value(model, isl_set_dim_max(isl_set_copy(iteration), storage->first_loop + i),
                         model->context);
    for (int i = 0; i < storage->array->rank; i++)
        subscripts[i] =
            build_variable(arena, symbol_fresh(arena, "element", render_begin(model).type));
    const Stmt *copy = build_assign(arena, model_element(model, storage->array, subscripts),
                                    storage_of(storage, counters, subscripts));
    for (int i = storage->array->rank - 1; i >= 0; i--) {
        const Expr *origin = storage->origins[storage->loops + i];
        copy = build_loop(
            arena, subscripts[i]->as.symbol, origin,
            tidy_sums(arena, build_sum(arena, origin, storage->extents[storage->loops + i])),
            build_integer(arena, 1), copy);
    }
    g_autoptr(isl_set) happens = isl_set_params(isl_set_copy(iteration));
    return poly_is_subset(model->context, happens)
               ? copy
               : build_if(arena, render_condition(model, isl_set_copy(happens), model->context),
                          copy, NULL);
}

/* Whether a later iteration reuses the web's memory, which is what expanding it prevents. */
static bool carries_dependence(const NestModel *model, const Web *web)
{
    for (int i = 0; i < web->accesses.count; i++) {
        const Access *write = web->accesses.items[i];
        if (!write->is_write)
            continue;
        isl_map *pairs = isl_map_apply_range(isl_map_copy(write->relation),
                                             isl_map_reverse(isl_map_copy(write->relation)));
        pairs = isl_map_order_lt(dependence_within(pairs, web->depth - 1), isl_dim_in,
                                 web->depth - 1, isl_dim_out, web->depth - 1);
        if (!poly_map_is_empty(isl_map_intersect_params(pairs, isl_set_copy(model->context))))
            return true;
    }
    return false;
}

static bool move_to_buffer(Expander *expander, Storage *storage, bool is_needed_later)
{
    NestModel *model = expander->model;
    const Web *web = storage->web;
    storage->loops = MIN(web->depth, MAX(1, expander->rank - storage->array->rank));
    storage->first_loop = web->depth - storage->loops;
    if (storage->loops + storage->array->rank > MODEL_MAX_DEPTH)
        return false;
    g_autoptr(isl_set) elements = model_touched(model, storage->array);
    g_autoptr(isl_set) iteration = is_needed_later ? last_iteration(storage, elements) : NULL;
    if (is_needed_later && !iteration)
        return false;
    g_autoptr(isl_set) iterations =
        isl_set_intersect_params(isl_set_copy(first_statement(web)->loops[web->depth - 1]->domain),
                                 isl_set_copy(model->context));
    for (int i = 0; i < storage->loops + storage->array->rank; i++)
        measure(storage, i, i < storage->loops ? iterations : elements,
                i < storage->loops ? storage->first_loop + i : i - storage->loops);
    const char *name =
        arena_printf(expander->unit->arena, "%s_each", expr_variable(storage->array->base)->name);
    storage->buffer = build_array(expander->unit, name, storage->array->type, storage->extents,
                                  storage->loops + storage->array->rank);
    VECTOR_PUSH(expander->unit->arena, &expander->buffers, storage->buffer);
    if (iteration)
        VECTOR_PUSH(expander->unit->arena, &expander->copies, copy_back(storage, iteration));
    return true;
}

static bool lasts(const Web *web)
{
    return isl_union_set_is_empty(web->last_writes) != isl_bool_true;
}

/* A web's last values are copied back after the whole nest, so no other web may leave a later one,
 * unless that is copied back too. */
static bool may_be_overwritten(const NestModel *model, const WebList *webs, const Web *web)
{
    for (int i = 0; i < webs->count; i++) {
        const Web *other = &webs->items[i];
        if (other == web || !lasts(other))
            continue;
        const bool stays = !other->depth || !carries_dependence(model, other);
        for (int j = 0; j < other->accesses.count; j++) {
            const Access *access = other->accesses.items[j];
            if (access->is_write &&
                (model_common_depth(access->statement, first_statement(web)) > 0 ||
                 (stays && access->statement->serial > first_statement(web)->serial)))
                return true;
        }
    }
    return false;
}

static bool expand_array(Expander *expander, const Array *array, isl_schedule *schedule)
{
    NestModel *model = expander->model;
    const Symbol *symbol = expr_variable(array->base);
    const bool outlives = array->declared_depth < 0 && (array->is_pointee || array->rank ||
                                                        liveness_after(&model->site, symbol));
    const WebList webs = web_find(model, array, schedule);
    const int copies = expander->copies.count;
    bool is_expanded = false;
    for (int i = 0; i < webs.count && !model_refusal(model); i++) {
        const Web *web = &webs.items[i];
        if (!web->depth || !carries_dependence(model, web))
            continue;
        const bool is_needed_later = outlives && lasts(web);
        if (is_needed_later && may_be_overwritten(model, &webs, web))
            continue;
        Storage storage = {.expander = expander, .web = web, .array = array};
        const Access *store =
            array->rank || is_needed_later ? NULL : find_store(expander, web, array);
        if (store) {
            storage.element = store->statement->stmt->as.assign.target;
            VECTOR_PUSH(model->arena, &expander->claimed, (Access *)store);
        } else if (!move_to_buffer(expander, &storage, is_needed_later)) {
            if (is_needed_later && expander->copies.count > copies && !model->refusal)
                model->refusal =
                    refusal_new(expander->unit->arena, model->site.stmt->span, "no-temporary",
                                "the last values of '%s' come from several loops", symbol->name);
            continue;
        }
        move_web(&storage);
        is_expanded = true;
    }
    return is_expanded;
}

static bool is_candidate(const NestModel *model, const Array *array, const PassValue *wanted)
{
    const Symbol *symbol = expr_variable(array->base);
    if (!symbol || !array->is_written || array->is_hidden || array->is_table ||
        array->strides.count || !type_is_arithmetic(array->type) ||
        array->steps.count != (array->rank > 0) || (array->is_pointee && !array->rank))
        return false;
    for (int i = 0; i < model->accesses.count; i++) {
        const Access *access = model->accesses.items[i];
        bool is_plain =
            access->expr &&
            (!array->rank || (access->expr->kind == EXPR_ELEMENT &&
                              expr_variable(access->expr->operands.items[0]) == symbol));
        if (access->array == array && (!is_plain || !access->is_exact || !access->statement ||
                                       access->stmt->kind == STMT_LOOP))
            return false;
    }
    return wanted->is_set ? g_ascii_strcasecmp(symbol->name, wanted->text) == 0 : array->rank < 2;
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    g_autoptr(NestModel) model = model_build(context->analysis, site, MODEL_TO_REORDER);
    if (model->refusal)
        return (Verdict){.refusal = model->refusal};
    needs_limit_sizes(model);
    Expander expander = {.model = model,
                         .unit = site->unit,
                         .rank = (int)args->values[RANK].integers[0],
                         .names = arena_string(model->arena)};
    const Order order = order_of_source(model);
    g_autoptr(isl_schedule) schedule = order_schedule(&order);
    for (int i = 0; i < model->arrays.count; i++) {
        const Array *array = model->arrays.items[i];
        if (is_candidate(model, array, &args->values[VARIABLE]) &&
            expand_array(&expander, array, schedule))
            g_string_append_printf(expander.names, "%s%s", expander.names->len ? ", " : "",
                                   model_array_name(model, array));
    }
    if (!expander.names->len && !model_refusal(model))
        return pass_refuse(
            site, site->stmt->span, "no-temporary",
            "no variable here is reinitialized in each iteration and used across inner loops");
    Verdict verdict = order_accept(&order, "which the new loops would reverse",
                                   "gave each iteration its own %s", expander.names->str);
    if (verdict.refusal)
        return verdict;
    verdict.needs.buffers = expander.buffers;
    for (int i = 0; i < expander.copies.count; i++)
        verdict.replacement = build_sequence(
            site->unit->arena, (const Stmt *[]){verdict.replacement, expander.copies.items[i]}, 2);
    return verdict;
}

const Pass pass_expand = {
    .name = "expand",
    .summary = "give each iteration its own copy of a scalar or a scratch array",
    .reach = REACH_OUTERMOST,
    .parameters = {{"variable", ARGUMENT_TEXT, NULL, 0, 0, NULL,
                    "which; by default every scalar and vector with a loop-carried dependence"},
                   {"rank", ARGUMENT_INTEGER, "2", 1, 4, NULL,
                    "the most dimensions that a new array may have"}},
    .before = "for (i = 0; i < n; i++) {\n    s = 0;\n    for (k = 0; k < n; k++)\n        s += "
              "a[k][i];\n    c[i] = s;\n}",
    .after = "for (i = 0; i < n; i++) {\n    c[i] = 0;\n    for (k = 0; k < n; k++)\n        c[i] "
             "+= a[k][i];\n}",
    .takes_any_loop = true,
    .propose = propose,
};
