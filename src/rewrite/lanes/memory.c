/* What the affine model says of a loop's memory: the dependences that the loop carries, the arrays
 * that each iteration fills before it reads them, and the operands that are worth gathering. */
#include "model/needs.h"
#include "model/pairs.h"
#include "model/stride.h"
#include "rewrite/lanes/state.h"

enum {
    MOST_STACK_BYTES = 32768,
    MOST_THREAD_BYTES = 131072,
    MOST_GATHERS = 32,
    MOST_TRANSPOSED = 4
};

/* Whether some run of the loop has three iterations, for some of these sizes. */
static bool can_be_long(const ModelLoop *loop, isl_set *sizes)
{
    g_autoptr(isl_set) domain =
        isl_set_intersect_params(isl_set_copy(loop->domain), isl_set_copy(sizes));
    isl_map *pairs = dependence_within(
        isl_map_from_domain_and_range(isl_set_copy(domain), isl_set_copy(domain)), loop->depth);
    isl_set *distances = isl_map_deltas(pairs);
    return !poly_is_empty(isl_set_lower_bound_si(distances, isl_dim_set, (unsigned)loop->depth,
                                                 2 * (int)ABS(loop->step)));
}

/* Whether a set is empty, or is so for all sizes but some that make a loop trivial. Those are then
 * left to the fallback. */
static bool rule_out(NestModel *model, isl_set *failures)
{
    isl_set *bad = isl_set_intersect(isl_set_params(failures), isl_set_copy(model->context));
    if (poly_is_empty(isl_set_copy(bad))) {
        isl_set_free(bad);
        return true;
    }
    g_autoptr(isl_set) good = isl_set_coalesce(isl_set_complement(isl_set_remove_divs(bad)));
    g_autoptr(isl_set) left = isl_set_intersect(isl_set_copy(good), isl_set_copy(model->context));
    for (int i = 0; i < model->loops.count; i++)
        if (!can_be_long(model->loops.items[i], left) &&
            can_be_long(model->loops.items[i], model->context))
            return false;
    needs_assume(model, isl_set_copy(good));
    return true;
}

/* A set of instances as values of the outermost counter and, unless that is 0, of the one at
 * `depth`. */
static isl_set *counters_of(isl_set *instances, int depth)
{
    const int count = isl_set_dim(instances, isl_dim_set);
    if (count > depth + 1)
        instances = isl_set_project_out(instances, isl_dim_set, (unsigned)depth + 1,
                                        (unsigned)(count - depth - 1));
    if (depth > 1)
        instances = isl_set_project_out(instances, isl_dim_set, 1, (unsigned)depth - 1);
    return isl_set_reset_tuple_id(instances);
}

static isl_set *iterations_of(const NestModel *model)
{
    return counters_of(isl_set_copy(model->loops.items[0]->domain), 0);
}

static bool is_sure_write(const Access *access, const Array *array)
{
    return access->array == array && access->is_write && access->is_certain && access->is_exact;
}

/* The parts of a read that may not find a value of their own iteration. */
static isl_set *unfed_reads(const NestModel *model, const Access *read)
{
    isl_map *unfed = isl_map_copy(read->relation);
    for (int i = 0; i < model->accesses.count; i++) {
        const Access *write = model->accesses.items[i];
        if (!is_sure_write(write, read->array))
            continue;
        isl_map *earlier = isl_map_reverse(
            dependence_within(dependence_order(write->statement, read->statement), 1));
        unfed =
            isl_map_subtract(unfed, isl_map_apply_range(earlier, isl_map_copy(write->relation)));
    }
    return isl_map_params(unfed);
}

/* The sizes for which an iteration may skip an element of the array that another touches. */
static isl_set *skipped_elements(const NestModel *model, const Array *array)
{
    isl_map *skipped =
        isl_map_from_domain_and_range(iterations_of(model), model_touched(model, array));
    for (int i = 0; i < model->accesses.count; i++) {
        const Access *write = model->accesses.items[i];
        if (!is_sure_write(write, array))
            continue;
        isl_map *written = isl_map_project_out(isl_map_copy(write->relation), isl_dim_in, 1,
                                               (unsigned)write->statement->depth - 1);
        skipped = isl_map_subtract(skipped, isl_map_reset_tuple_id(written, isl_dim_in));
    }
    return isl_map_params(skipped);
}

static bool is_element_of(const Expr *expr, const Symbol *array)
{
    return expr->kind == EXPR_ELEMENT && expr_variable(expr->operands.items[0]) == array &&
           rewrite_can_hold(expr->type);
}

typedef struct {
    const Symbol *array;
    int rank;
    bool has_other_use;
} Uses;

static bool find_other_use(const Expr *expr, void *context)
{
    Uses *uses = context;
    if (is_element_of(expr, uses->array) && expr->operands.count == uses->rank + 1) {
        for (int i = 1; i < expr->operands.count; i++)
            expr_walk(expr->operands.items[i], find_other_use, uses);
        return false;
    }
    uses->has_other_use |= expr->kind == EXPR_UNARY && expr->as.op == OP_ADDRESS
                               ? expr_mentions(expr, uses->array)
                               : expr->kind == EXPR_VARIABLE && expr->as.symbol == uses->array;
    return true;
}

/* Whether the body itself makes all accesses of the array, one element at a time. */
static bool can_redirect(const Lanes *lanes, const NestModel *model, const Array *array)
{
    Uses uses = {expr_variable(array->base), .rank = array->rank};
    if (!uses.array || !array->rank || array->is_table || array->strides.count)
        return false;
    for (int i = 0; i < model->accesses.count; i++) {
        const Access *access = model->accesses.items[i];
        if (access->array == array && (!access->statement || !access->expr || access->may_spill ||
                                       !is_element_of(access->expr, uses.array)))
            return false;
    }
    stmt_walk_exprs(lanes->body.stmt, find_other_use, &uses);
    return !uses.has_other_use;
}

/* Threads cannot share a buffer on the heap, so each has its own on its stack. */
static void keep_small(Lanes *lanes, const Type *type, const Expr **extents, int rank)
{
    Arena *arena = lanes->arena;
    const Expr *elements = build_convert(arena, &type_double, extents[0]);
    for (int i = 0; i < rank; i++) {
        VECTOR_PUSH(arena, &lanes->small,
                    build_binary(arena, OP_GREATER, extents[i], build_integer(arena, 0)));
        elements = i ? build_binary(arena, OP_MULTIPLY, elements, extents[i]) : elements;
    }
    const int most = MOST_THREAD_BYTES / lanes->options.width / MAX(type->size, 1);
    VECTOR_PUSH(arena, &lanes->small,
                build_binary(arena, OP_LESS_EQUAL, elements, build_integer(arena, most)));
}

/* A new array with one more subscript, for the lane. */
static const Symbol *new_buffer(Lanes *lanes, const char *name, const Type *type,
                                const Expr **extents, int rank)
{
    Arena *arena = lanes->arena;
    extents[rank] = build_integer(arena, lanes->options.width);
    const Symbol *buffer =
        build_array(lanes->unit, arena_printf(arena, "%s_lanes", name), type, extents, rank + 1);
    double bytes = type->size;
    for (int i = 0; i <= rank; i++) {
        int64_t extent = 0;
        bytes *=
            expr_constant(extents[i], &extent) && extent > 0 ? (double)extent : MOST_STACK_BYTES;
    }
    if (bytes > MOST_STACK_BYTES && lanes->options.uses_threads)
        keep_small(lanes, type, extents, rank);
    if (bytes <= MOST_STACK_BYTES || lanes->options.uses_threads)
        VECTOR_PUSH(arena, &lanes->arrays, build_declare(arena, buffer, NULL));
    else
        VECTOR_PUSH(arena, &lanes->needs.buffers, buffer);
    return buffer;
}

/* The declared range, where the subscripts have none that the model knows. */
static bool declared_range(const Lanes *lanes, const Symbol *array, int dimension,
                           const Expr **lowest, const Expr **extent)
{
    const Type *type = array->type;
    if (type->kind != TYPE_ARRAY || !type->dimensions || array->kind != SYMBOL_LOCAL)
        return false;
    const Dimension *range =
        &type->dimensions[lanes->unit->rules.column_major ? type->rank - 1 - dimension : dimension];
    *lowest = range->lower;
    *extent = range->extent;
    int64_t value = 0;
    return *lowest && *extent && expr_current_value(*lowest, &value) &&
           expr_current_value(*extent, &value) &&
           !rewrite_uses_local(lanes->body.site->stmt, *extent);
}

static bool add_scratch(Lanes *lanes, NestModel *model, const Array *array)
{
    Arena *arena = lanes->arena;
    Scratch scratch = {.array = expr_variable(array->base),
                       .lowest = ARENA_ARRAY(arena, const Expr *, array->rank)};
    const Expr **extents = ARENA_ARRAY(arena, const Expr *, array->rank + 1);
    bool is_declared = true, is_bounded = true;
    for (int i = 0; i < array->rank; i++)
        is_declared &= declared_range(lanes, scratch.array, i, &scratch.lowest[i], &extents[i]);
    for (int i = 0; i < model->accesses.count; i++)
        is_bounded &=
            model->accesses.items[i]->array != array || model->accesses.items[i]->is_bounded;
    if (!is_declared && !is_bounded)
        return false;
    if (!is_declared) {
        needs_limit_sizes(model);
        needs_touch(model, array);
        const Expr **first = needs_corner(model, array, false);
        const Expr **last = needs_corner(model, array, true);
        if (model_refusal(model))
            return false;
        for (int i = 0; i < array->rank; i++) {
            scratch.lowest[i] = first[i];
            extents[i] = build_offset(arena, build_difference(arena, last[i], first[i]), 1);
        }
    }
    scratch.buffer = new_buffer(lanes, scratch.array->name, array->type, extents, array->rank);
    VECTOR_PUSH(arena, &lanes->scratch, scratch);
    return true;
}

/* Whether the loop may run again with sizes in this set, after it has run with others. */
static bool may_come_later(const Lanes *lanes, const NestModel *model, isl_set *sizes)
{
    const StmtList *path = &lanes->body.site->path;
    Effects around = effects_of_stmt(lanes->unit, path->items[0]);
    int level = 0;
    while (!around.label && level < path->count - 1 && !stmt_is_loop(path->items[level]))
        level++;
    if (level == path->count - 1 || poly_is_empty(isl_set_copy(sizes)))
        return false;
    around = effects_of_stmt(lanes->unit, path->items[level]);
    for (int i = 0; i < model->sizes.count; i++) {
        const Size *size = model->sizes.items[i];
        const int position = isl_set_find_dim_by_id(sizes, isl_dim_param, size->id);
        if (position >= 0 &&
            isl_set_involves_dims(sizes, isl_dim_param, (unsigned)position, 1) != isl_bool_false &&
            !effects_leave_alone(lanes->unit, &around, size->expr))
            return true;
    }
    return false;
}

/* Gives each lane a copy of an array from outside, if no value passes through it. */
static bool try_scratch(Lanes *lanes, NestModel *model, const Array *array)
{
    if (!can_redirect(lanes, model, array))
        return false;
    const Symbol *symbol = expr_variable(array->base);
    isl_set *failures = isl_set_empty(isl_set_get_space(model->context));
    for (int i = 0; i < model->accesses.count; i++)
        if (model->accesses.items[i]->array == array && !model->accesses.items[i]->is_write)
            failures = isl_set_union(failures, unfed_reads(model, model->accesses.items[i]));
    /* With those sizes the fallback reads what an earlier run has left. */
    const bool is_seen = array->is_pointee || !body_confines(&lanes->body, symbol) ||
                         may_come_later(lanes, model, failures);
    if (is_seen)
        failures = isl_set_union(failures, skipped_elements(model, array));
    if (!rule_out(model, failures) || !add_scratch(lanes, model, array))
        return false;
    lanes->body.keeps_last |= is_seen;
    return true;
}

static bool is_carried(const NestModel *model, const Access *source, const Access *sink)
{
    return !poly_map_is_empty(
        (model->loops.items[0]->step > 0 ? isl_map_order_lt : isl_map_order_gt)(
            dependence_conflicts(model, source, sink), isl_dim_in, 0, isl_dim_out, 0));
}

static bool is_known(const Lanes *lanes, int from, const Access *source, const Access *sink)
{
    for (int i = from; i < lanes->carried.count; i++)
        if (lanes->carried.items[i].source == source->stmt &&
            lanes->carried.items[i].sink == sink->stmt)
            return true;
    return false;
}

static void add_carried(Lanes *lanes, NestModel *model, const Array *array)
{
    const int known = lanes->carried.count;
    for (int i = 0; i < model->accesses.count; i++)
        for (int k = 0; k < model->accesses.count; k++) {
            const Access *source = model->accesses.items[i], *sink = model->accesses.items[k];
            if (source->array == array && sink->array == array && source->statement &&
                sink->statement && (source->is_write || sink->is_write) &&
                !is_known(lanes, known, source, sink) && is_carried(model, source, sink))
                VECTOR_PUSH(lanes->arena, &lanes->carried,
                            (Carried){source->stmt, sink->stmt,
                                      arena_strdup(lanes->arena, model_array_name(model, array))});
        }
    if (lanes->carried.count > known && try_scratch(lanes, model, array))
        lanes->carried.count = known;
}

static const Symbol *named_by(const Array *array)
{
    return array->is_pointee ? NULL : expr_variable(array->base);
}

static bool is_lane_scalar(const Lanes *lanes, const Symbol *symbol)
{
    return symbol_list_has(&lanes->body.own, symbol) || symbol_list_has(&lanes->borrowed, symbol) ||
           symbol_list_has(&lanes->counters, symbol);
}

/* The model has no accesses for its counters, so it would not tell that the lanes share one. */
static const Refusal *check_counters(const Lanes *lanes, const NestModel *model)
{
    for (int i = 1; i < model->loops.count; i++) {
        const ModelLoop *loop = model->loops.items[i];
        if (!is_lane_scalar(lanes, loop->counter))
            return refusal_new(lanes->arena, loop->stmt->span, "counter-used",
                               "the value of the counter '%s' may outlive an iteration of '%s'",
                               loop->counter->name, lanes->loop.counter->name);
    }
    return NULL;
}

static const Refusal *sort_arrays(Lanes *lanes, NestModel *model)
{
    for (int i = 0; i < model->arrays.count && !model_refusal(model); i++) {
        const Array *array = model->arrays.items[i];
        const Symbol *symbol = named_by(array);
        if (symbol && is_lane_scalar(lanes, symbol))
            continue;
        const bool is_inside = symbol && stmt_declares(lanes->body.stmt, symbol);
        if (is_inside && !(can_redirect(lanes, model, array) && add_scratch(lanes, model, array)))
            return refusal_new(lanes->arena, symbol->span, "declaration",
                               "the lanes can each have a copy of '%s' only if the loop itself "
                               "sets and reads it, one element at a time",
                               symbol->name);
        if (!is_inside && array->is_written)
            add_carried(lanes, model, array);
        for (int k = 0; k < model->accesses.count && (is_inside || array->is_written); k++)
            if (model->accesses.items[k]->array == array && model->accesses.items[k]->expr)
                VECTOR_PUSH(lanes->arena, &lanes->changing, model->accesses.items[k]->expr);
    }
    return NULL;
}

/* Whether an expression depends on no inner counter, and on nothing else but the lane's own. */
static bool is_fixed_for_lane(const Lanes *lanes, const Expr *expr, const Symbol *but_for)
{
    for (int i = 0; i < lanes->counters.count; i++)
        if (lanes->counters.items[i] != but_for && expr_mentions(expr, lanes->counters.items[i]))
            return false;
    return privates_is_uniform(
        lanes, expr_substitute(lanes->arena, expr, lanes->loop.counter, lanes->first));
}

/* The one inner loop along which an access moves, the lanes' own if there is none, else NULL. */
static const ModelLoop *loop_along(const Lanes *lanes, const Access *access)
{
    const ModelStatement *statement = access->statement;
    for (int depth = 0; depth < statement->depth; depth++)
        if (is_fixed_for_lane(lanes, access->expr, statement->loops[depth]->counter))
            return statement->loops[depth];
    return NULL;
}

static bool is_plain_range(const Lanes *lanes, const ModelLoop *loop)
{
    const Loop *header = &loop->stmt->as.loop;
    if (loop->stmt->kind != STMT_LOOP || loop->step != 1)
        return false;
    const Expr *both = build_binary(lanes->arena, OP_COMMA, header->first, header->limit);
    return symbol_list_has(&lanes->counters, loop->counter) &&
           is_fixed_for_lane(lanes, both, NULL) && privates_is_uniform(lanes, both) &&
           !effects_of_expr(lanes->unit, both).touching_call;
}

/* Whether every access that is written like this one lies in the same loop. */
static bool has_one_range(const NestModel *model, const Access *access, const ModelLoop *along)
{
    for (int i = 0; i < model->accesses.count; i++) {
        const Access *other = model->accesses.items[i];
        if (other->expr && expr_equal(other->expr, access->expr) &&
            (!other->statement || other->statement->loops[along->depth] != along))
            return false;
    }
    return true;
}

/* Whether each iteration reads all that a copy along this loop would. */
static bool is_all_read(NestModel *model, const Access *access, const ModelLoop *along)
{
    isl_set *read = counters_of(isl_map_domain(isl_map_copy(access->relation)), along->depth);
    isl_set *range = counters_of(isl_set_copy(along->domain), along->depth);
    isl_set *misses = isl_set_subtract(iterations_of(model), counters_of(isl_set_copy(range), 0));
    return rule_out(model, isl_set_union(isl_set_params(misses),
                                         isl_set_params(isl_set_subtract(range, read))));
}

static void transpose(Lanes *lanes, NestModel *model, const Expr *operand, const ModelLoop *along)
{
    Arena *arena = lanes->arena;
    const Loop *header = &along->stmt->as.loop;
    const bool is_inclusive = header->compare == OP_NONE || header->compare == OP_LESS_EQUAL;
    needs_limit_sizes(model);
    const Expr *extents[2] = {
        build_offset(arena, build_difference(arena, header->limit, header->first), is_inclusive)};
    const Symbol *root = expr_root(operand);
    const Symbol *buffer = new_buffer(lanes, root ? root->name : "row", operand->type, extents, 1);
    const Expr *subscripts[] = {
        build_difference(arena, build_variable(arena, along->counter), header->first),
        build_variable(arena, lanes->lane)};
    const Expr *copy = build_element(lanes->unit, build_variable(arena, buffer), subscripts, 2);
    Stmt *loop = build_stmt(arena, STMT_LOOP);
    loop->as.loop = *header;
    loop->as.loop.body = build_assign(arena, copy, operand);
    VECTOR_PUSH(arena, &lanes->opening, loop);
    VECTOR_PUSH(arena, &lanes->gathers, (Gather){operand, copy});
}

static void gather(Lanes *lanes, const Expr *operand)
{
    Arena *arena = lanes->arena;
    const Symbol *root = expr_root(operand);
    const char *name = operand->kind == EXPR_MEMBER ? operand->as.member.name
                       : root                       ? root->name
                                                    : "value";
    const Symbol *copy =
        body_new_scalar(&lanes->body, arena_printf(arena, "own_%s", name), operand->type);
    VECTOR_PUSH(arena, &lanes->opening, rewrite_set(arena, copy, operand));
    VECTOR_PUSH(arena, &lanes->gathers, (Gather){operand, build_variable(arena, copy)});
}

static const Gather *gather_of(const Lanes *lanes, const Expr *expr)
{
    for (int i = 0; i < lanes->gathers.count; i++)
        if (expr_equal(lanes->gathers.items[i].operand, expr))
            return &lanes->gathers.items[i];
    return NULL;
}

static bool find_address(const Expr *expr, void *found)
{
    *(bool *)found |= expr->kind == EXPR_UNARY && expr->as.op == OP_ADDRESS;
    return true;
}

static void find_gathers(Lanes *lanes, NestModel *model)
{
    /* A callee that is given an element's place may go on to its neighbours. */
    bool takes_places = effects_of_stmt(lanes->unit, lanes->body.stmt).touching_call;
    stmt_walk_exprs(lanes->body.stmt, find_address, &takes_places);
    int transposed = 0;
    for (int i = 0; i < model->accesses.count && !takes_places && !model_refusal(model); i++) {
        const Access *access = model->accesses.items[i];
        const Expr *operand = access->expr;
        if (!access->statement || !operand || !access->is_certain || access->array->is_written ||
            !rewrite_is_access(operand) || !rewrite_can_hold(operand->type) ||
            !expr_mentions(operand, lanes->loop.counter) || gather_of(lanes, operand) ||
            lanes->gathers.count == MOST_GATHERS)
            continue;
        const ModelLoop *along = loop_along(lanes, access);
        if (!along || access->statement->depth < (along->depth ? 3 : 2))
            continue;
        if (!along->depth && is_all_read(model, access, along)) {
            gather(lanes, operand);
        } else if (along->depth && transposed < MOST_TRANSPOSED &&
                   stride_of(access, 0) == STRIDE_FAR && is_plain_range(lanes, along) &&
                   has_one_range(model, access, along) && is_all_read(model, access, along)) {
            transpose(lanes, model, operand, along);
            transposed++;
        }
    }
}

const Refusal *memory_analyse(Lanes *lanes, const Site *loop)
{
    g_autoptr(NestModel) model =
        model_build_with_calls(lanes->context->analysis, loop, MODEL_AS_WRITTEN);
    if (model->refusal)
        return model->refusal;
    const Refusal *refusal = check_counters(lanes, model);
    if (!refusal)
        refusal = sort_arrays(lanes, model);
    if (refusal)
        return model_refusal(model) ? model->refusal : refusal;
    find_gathers(lanes, model);
    const SymbolList buffers = lanes->needs.buffers;
    if (!model_refusal(model))
        lanes->needs = needs_guard(model);
    for (int i = 0; i < buffers.count; i++)
        symbol_list_add(lanes->arena, &lanes->needs.buffers, buffers.items[i]);
    return model_refusal(model);
}

const Expr *memory_redirect(const Expr *expr, void *context)
{
    Lanes *lanes = context;
    Arena *arena = lanes->arena;
    const Gather *gathered = rewrite_is_access(expr) ? gather_of(lanes, expr) : NULL;
    if (gathered)
        return gathered->copy;
    for (int i = 0; i < lanes->scratch.count; i++) {
        const Scratch *scratch = &lanes->scratch.items[i];
        if (!is_element_of(expr, scratch->array))
            continue;
        const int rank = expr->operands.count - 1;
        const Expr **subscripts = ARENA_ARRAY(arena, const Expr *, rank + 1);
        for (int k = 0; k < rank; k++)
            subscripts[k] = build_difference(
                arena,
                expr_map(arena, unit_subscript(lanes->unit, expr, k), memory_redirect, lanes),
                scratch->lowest[k]);
        subscripts[rank] = build_variable(arena, lanes->lane);
        return build_element(lanes->unit, build_variable(arena, scratch->buffer), subscripts,
                             rank + 1);
    }
    return NULL;
}
