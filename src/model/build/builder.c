/* Walking a nest to find its loops and statements. */
#include "model/build/builder.h"

#include "base/diag.h"
#include "effects/barrier.h"
#include "effects/effects.h"
#include "effects/library.h"
#include "effects/liveness.h"
#include "il/build.h"
#include "model/needs.h"

typedef VECTOR(Site) SiteList;

void builder_refuse(Builder *builder, Span span, const char *code, const char *format, ...)
{
    NestModel *model = builder->model;
    if (model->refusal)
        return;
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vprintf(model->arena, format, arguments);
    va_end(arguments);
    model->refusal = refusal_new(builder->unit->arena, span.source ? span : model->site.stmt->span,
                                 code, "%s", message);
}

const Expr *builder_resolve(const Builder *builder, const Expr *expr)
{
    for (int i = 0; i < builder->definitions.count; i++) {
        const Definition *definition = &builder->definitions.items[i];
        expr = expr_substitute(builder->unit->arena, expr, definition->symbol, definition->value);
    }
    return expr;
}

void builder_exclude(Builder *builder, isl_set *instances)
{
    NestModel *model = builder->model;
    if (builder->is_outside || isl_set_plain_is_empty(instances) == isl_bool_true)
        isl_set_free(instances);
    else
        model->assumed =
            isl_set_coalesce(isl_set_subtract(model->assumed, isl_set_params(instances)));
}

static const Stmt *without_dropped(const Builder *builder, const Stmt *stmt)
{
    for (int i = 0; i < builder->definitions.count; i++) {
        const Definition *definition = &builder->definitions.items[i];
        if (definition->is_dropped)
            stmt =
                stmt_substitute(builder->unit->arena, stmt, definition->symbol, definition->value);
    }
    return stmt;
}

/* Opens a statement at the place. Its accesses are still to be added. */
static void begin_statement(Builder *builder, const Stmt *stmt)
{
    NestModel *model = builder->model;
    if (model->statements.count == MODEL_MAX_STATEMENTS)
        builder_refuse(builder, NOWHERE, "too-large", "the nest has more than %d statements",
                       MODEL_MAX_STATEMENTS);
    ModelStatement *statement = ARENA_NEW(model->arena, ModelStatement);
    statement->stmt = stmt;
    statement->serial = builder->serial++;
    statement->index = model->statements.count;
    statement->is_conditional = builder->place.is_conditional;
    statement->depth = builder->place.loop ? builder->place.loop->depth + 1 : 0;
    for (const ModelLoop *loop = builder->place.loop; loop; loop = loop->outer)
        statement->loops[loop->depth] = loop;
    isl_id *id = isl_id_copy(builder_id(model, 'S', statement->index, statement));
    statement->domain =
        model_keep_set(model, isl_set_set_tuple_id(isl_set_copy(builder->place.domain), id));
    VECTOR_PUSH(model->arena, &model->statements, statement);
    builder->place.statement = statement;
}

static bool is_plain_local(const Symbol *symbol)
{
    return (symbol->kind == SYMBOL_LOCAL || symbol->kind == SYMBOL_PARAMETER) &&
           !symbol->is_exposed && !symbol->is_indirect && !symbol->overlay;
}

/* The variable that a statement sets as a whole, and the value. */
static const Symbol *assigned_variable(const Stmt *stmt, const Expr **value)
{
    bool is_plain = stmt->kind == STMT_ASSIGN && stmt->as.assign.op == OP_NONE;
    *value = is_plain                     ? stmt->as.assign.value
             : stmt->kind == STMT_DECLARE ? stmt->as.declare.value
                                          : NULL;
    if (!*value)
        return NULL;
    return is_plain ? expr_variable(stmt->as.assign.target) : stmt->as.declare.symbol;
}

/* Whether an item sets an index or a pointer that the rest of its block leaves alone. */
static bool find_definition(const Builder *builder, const SiteList *items, int index,
                            Definition *definition)
{
    const Expr *value = NULL;
    const Symbol *symbol = assigned_variable(items->items[index].stmt, &value);
    if (!symbol || !is_plain_local(symbol) || symbol->type->kind != value->type->kind ||
        (symbol->type->kind != TYPE_INTEGER && symbol->type->kind != TYPE_POINTER)) {
        if (!symbol || !is_plain_local(symbol) || symbol->type->kind != TYPE_POINTER ||
            value->type->kind != TYPE_ARRAY)
            return false;
    } else {
        value = build_convert(builder->unit->arena, symbol->type, value);
    }
    value = builder_resolve(builder, value);
    if (!affine_is_index(builder, value))
        return false;
    for (int i = index + 1; i < items->count; i++) {
        Effects effects = effects_of_stmt(builder->unit, items->items[i].stmt);
        if (symbol_list_has(&effects.writes, symbol))
            return false;
    }
    *definition = (Definition){.symbol = symbol, .value = value};
    return true;
}

static int last_mention(const SiteList *items, int from, int end, const Symbol *symbol)
{
    while (end - 1 > from && !stmt_mentions(items->items[end - 1].stmt, symbol))
        end--;
    return end - 1;
}

static const Stmt *sequence_of(const Builder *builder, const SiteList *items, int first, int last)
{
    if (first == last)
        return items->items[first].stmt;
    Stmt *sequence = build_sequence(builder->unit->arena, NULL, 0);
    for (int i = first; i <= last; i++) {
        VECTOR_PUSH(builder->unit->arena, &sequence->as.block.items, items->items[i].stmt);
        sequence->span = span_join(sequence->span, items->items[i].stmt->span);
    }
    return sequence;
}

/* If a variable that an item writes is used only up to some item before `end`, returns that item;
 * else -1. */
static int end_of_life(const Builder *builder, const SiteList *items, int first, int end,
                       const Symbol *symbol)
{
    if (stmt_declares(items->items[first].stmt, symbol)) {
        int last = items->items[first].stmt->kind == STMT_DECLARE
                       ? last_mention(items, first, items->count, symbol)
                       : first;
        return last < end ? last : -1;
    }
    int last = last_mention(items, first, end, symbol);
    bool stays =
        is_plain_local(symbol) && type_is_scalar(symbol->type) &&
        !liveness_reads_first(builder->unit, sequence_of(builder, items, first, last), symbol) &&
        !liveness_after(&items->items[last], symbol);
    return stays ? last : -1;
}

/* The last item that must move together with `first`, because they share temporaries. */
static int group_end(Builder *builder, const SiteList *items, int first)
{
    Arena *arena = builder->model->arena;
    int end = first + 1, last = first;
    while (end < items->count && !stmt_loop_depth(items->items[first].stmt) &&
           !stmt_loop_depth(items->items[end].stmt))
        end++;
    for (int i = first; i <= last; i++) {
        const Stmt *stmt = items->items[i].stmt;
        SymbolList writes = effects_of_stmt(builder->unit, stmt).writes;
        if (stmt->kind == STMT_DECLARE)
            symbol_list_add(builder->unit->arena, &writes, stmt->as.declare.symbol);
        for (int j = 0; j < writes.count; j++) {
            const bool is_settled =
                symbol_list_has(&builder->privates, writes.items[j]) ||
                (i > first &&
                 stmt_mentions(sequence_of(builder, items, first, i - 1), writes.items[j]));
            int dies = is_settled ? -1 : end_of_life(builder, items, i, end, writes.items[j]);
            if (dies >= 0)
                symbol_list_add(arena, &builder->privates, writes.items[j]);
            last = MAX(last, dies);
        }
    }
    return last;
}

typedef struct {
    const Symbol *size, *array; /* NULL stands for any */
    bool is_found;
} Sizing;

static bool find_sized_array(const Stmt *stmt, void *context)
{
    Sizing *sizing = context;
    if (stmt->kind == STMT_DECLARE) {
        const Symbol *own = stmt->as.declare.symbol;
        sizing->is_found |= type_mentions((sizing->array ? sizing->array : own)->type,
                                          sizing->size ? sizing->size : own);
    }
    return true;
}

/* Whether the statement declares an array that `size` sizes, or a size of `array`. */
static bool declares_sizing(const Stmt *stmt, const Symbol *size, const Symbol *array)
{
    Sizing sizing = {.size = size, .array = array};
    stmt_walk(stmt, find_sized_array, &sizing);
    return sizing.is_found;
}

/* A declaration that several statements depend on becomes a local of the whole nest, and its
 * initial value an assignment. */
static const Stmt *lift_declaration(Builder *builder, const Stmt *stmt)
{
    Arena *arena = builder->unit->arena;
    if (builder->mode != MODEL_TO_REORDER || stmt->kind != STMT_DECLARE ||
        symbol_list_has(&builder->privates, stmt->as.declare.symbol))
        return stmt;
    const Symbol *symbol = stmt->as.declare.symbol;
    const Expr *value = symbol->kind == SYMBOL_CONSTANT ? NULL : stmt->as.declare.value;
    bool has_fixed_shape = symbol->type->kind == TYPE_ARRAY && !value;
    for (int i = 0; has_fixed_shape && i < symbol->type->rank; i++)
        has_fixed_shape = symbol->type->dimensions[i].extent &&
                          expr_current_value(symbol->type->dimensions[i].extent, &(int64_t){0});
    if ((!type_is_scalar(symbol->type) && !has_fixed_shape) || symbol->kind == SYMBOL_GLOBAL ||
        symbol->is_indirect || declares_sizing(builder->model->site.stmt, NULL, symbol) ||
        declares_sizing(builder->model->site.stmt, symbol, NULL))
        builder_refuse(
            builder, stmt->span, "declaration",
            "'%s' is declared in the nest and used across its loops; declare it before the nest",
            symbol->name);
    symbol_list_add(builder->model->arena, &builder->model->locals, symbol);
    int depth = builder->place.loop ? builder->place.loop->depth + 1 : 0;
    g_hash_table_insert(builder->declared_depth, (void *)symbol, GINT_TO_POINTER(depth + 1));
    if (!value)
        return NULL;
    Stmt *assignment = build_assign(arena, build_variable(arena, symbol), value);
    assignment->span = stmt->span;
    return assignment;
}

static int count_loops_over(const Stmt *stmt, const Symbol *counter)
{
    int count = stmt->kind == STMT_LOOP && stmt->as.loop.counter == counter;
    for (int i = 0; i < stmt_child_count(stmt); i++)
        count += count_loops_over(stmt_child(stmt, i), counter);
    return count;
}

typedef struct {
    Arena *arena;
    const Symbol *counter;
} Recount;

static const Stmt *declare_counter(const Stmt *stmt, void *context)
{
    const Recount *recount = context;
    const Symbol *counter = recount->counter;
    if (stmt->kind != STMT_LOOP || stmt->as.loop.counter != counter ||
        expr_mentions(stmt->as.loop.first, counter))
        return NULL;
    const Symbol *own = symbol_fresh(recount->arena, counter->name, counter->type);
    Stmt *loop = stmt_copy(recount->arena, stmt_rename(recount->arena, stmt, counter, own));
    loop->as.loop.declares_counter = true;
    return loop;
}

/* A loop inside a statement gets a counter of its own if other loops of the nest have the same. */
static const Stmt *with_own_counters(Builder *builder, const Stmt *stmt)
{
    for (int i = 0; builder->mode == MODEL_TO_REORDER && i < builder->privates.count; i++) {
        Recount recount = {builder->unit->arena, builder->privates.items[i]};
        const int inside = count_loops_over(stmt, recount.counter);
        if (!inside || inside == count_loops_over(builder->model->site.stmt, recount.counter))
            continue;
        const Stmt *changed = stmt_map(recount.arena, stmt, declare_counter, &recount);
        if (stmt_mentions(changed, recount.counter))
            continue;
        stmt = changed;
        access_find_targets(builder, stmt);
    }
    return stmt;
}

/* Where statements stay as written, such counters are only noted as private. */
static void note_inner_counters(Builder *builder, const SiteList *items, int index)
{
    const Stmt *stmt = items->items[index].stmt;
    const SymbolList writes = effects_of_stmt(builder->unit, stmt).writes;
    for (int i = 0; i < writes.count; i++) {
        const int inside = count_loops_over(stmt, writes.items[i]);
        if (inside && inside < count_loops_over(builder->model->site.stmt, writes.items[i]) &&
            end_of_life(builder, items, index, index + 1, writes.items[i]) == index)
            symbol_list_add(builder->model->arena, &builder->privates, writes.items[i]);
    }
}

/* Adds items first to last as one statement. */
static void add_group(Builder *builder, const SiteList *items, int first, int last)
{
    Arena *arena = builder->unit->arena;
    const Position place = builder->place;
    StmtList parts = {0};
    for (int i = first; i <= last; i++) {
        const Stmt *part = lift_declaration(builder, items->items[i].stmt);
        if (part) {
            part = with_own_counters(builder, without_dropped(builder, part));
            if (!builder->place.statement)
                begin_statement(builder, part);
            access_add_stmt(builder, part);
            VECTOR_PUSH(arena, &parts, part);
        }
        Definition definition;
        if (find_definition(builder, items, i, &definition))
            VECTOR_PUSH(builder->model->arena, &builder->definitions, definition);
    }
    if (parts.count > 1 || (parts.count == 1 && parts.items[0]->kind == STMT_DECLARE &&
                            builder->mode == MODEL_TO_REORDER)) {
        Stmt *group = build_sequence(arena, parts.items, parts.count);
        for (int i = 0; i < parts.count; i++) {
            group->as.block.is_scope |= parts.items[i]->kind == STMT_DECLARE;
            group->span = span_join(group->span, parts.items[i]->span);
        }
        builder->place.statement->stmt = group;
    }
    builder->place = place;
}

static void add_block(Builder *builder, const Site *site);

static bool add_loop(Builder *builder, const Site *site)
{
    const Stmt *stmt = site->stmt;
    ModelLoop *loop = domain_of_loop(builder, stmt);
    if (!loop)
        return false;
    const Position place = builder->place;
    loop->serial = builder->serial++;
    VECTOR_PUSH(builder->model->arena, &builder->model->loops, loop);
    symbol_list_add(builder->model->arena, &builder->counters, loop->counter);
    builder->place.loop = loop;
    builder->place.domain = loop->domain;
    Site body = site_child(site, stmt_child_count(stmt) - 1);
    add_block(builder, &body);
    builder->place = place;
    return true;
}

static bool add_branch(Builder *builder, const Site *site)
{
    const Expr *condition = builder_resolve(builder, site->stmt->as.branch.condition);
    if (!affine_is_condition(builder, condition))
        return false;
    const Position place = builder->place;
    if (builder->mode == MODEL_AS_WRITTEN) {
        begin_statement(builder, site->stmt);
        builder->place.stmt = site->stmt;
        access_add_reads(builder, site->stmt->as.branch.condition);
        builder->place = place;
    }
    g_autoptr(isl_set) holds = affine_condition(builder, condition);
    affine_settle(builder);
    for (int i = 0; i < stmt_child_count(site->stmt); i++) {
        isl_set *domain = (i == 0 ? isl_set_intersect : isl_set_subtract)(
            isl_set_copy(place.domain), isl_set_copy(holds));
        builder->place.domain = model_keep_set(builder->model, isl_set_coalesce(domain));
        builder->place.is_conditional = true;
        Site branch = site_child(site, i);
        add_block(builder, &branch);
    }
    builder->place = place;
    return true;
}

/* Whether the item was taken apart, rather than being a statement of the model. */
static bool add_structure(Builder *builder, const Site *site)
{
    const Stmt *stmt = site->stmt;
    if (stmt->kind == STMT_BLOCK)
        add_block(builder, site);
    if (stmt->kind == STMT_IF)
        return add_branch(builder, site);
    if (stmt_is_loop(stmt))
        return add_loop(builder, site);
    return stmt->kind == STMT_BLOCK ||
           (stmt->kind == STMT_OPAQUE && builder->mode == MODEL_AS_WRITTEN);
}

static void list_items(Arena *arena, const Site *site, bool is_top, SiteList *items)
{
    if (site->stmt->kind != STMT_BLOCK || (site->stmt->as.block.is_scope && !is_top)) {
        VECTOR_PUSH(arena, items, *site);
        return;
    }
    for (int i = 0; i < stmt_child_count(site->stmt); i++) {
        Site child = site_child(site, i);
        list_items(arena, &child, false, items);
    }
}

typedef struct {
    const Expr *value;
    const Symbol *declared;
    bool is_hidden;
} Capture;

static bool find_same_name(const Expr *expr, void *context)
{
    Capture *capture = context;
    capture->is_hidden |= expr->kind == EXPR_VARIABLE && expr->as.symbol != capture->declared &&
                          g_str_equal(expr->as.symbol->name, capture->declared->name);
    return true;
}

static bool find_capture(const Stmt *stmt, void *context)
{
    Capture *capture = context;
    capture->declared = stmt->kind == STMT_DECLARE ? stmt->as.declare.symbol
                        : stmt->kind == STMT_LOOP && stmt->as.loop.declares_counter
                            ? stmt->as.loop.counter
                            : NULL;
    if (capture->declared && !capture->declared->is_generated)
        expr_walk(capture->value, find_same_name, capture);
    return true;
}

/* Replaces an index variable by its value where it would otherwise create a dependence between
 * loops. */
static bool drop_definition(Builder *builder, const SiteList *items, int index)
{
    Definition definition;
    if (builder->mode != MODEL_TO_REORDER || !find_definition(builder, items, index, &definition))
        return false;
    if (declares_sizing(sequence_of(builder, items, index, items->count - 1), definition.symbol,
                        NULL))
        return false;
    int last = last_mention(items, index, items->count, definition.symbol);
    bool is_declared = items->items[index].stmt->kind == STMT_DECLARE;
    if (!stmt_loop_depth(sequence_of(builder, items, index, last)) ||
        (!is_declared && liveness_after(&items->items[last], definition.symbol)))
        return false;
    Capture capture = {.value = definition.value};
    stmt_walk(sequence_of(builder, items, index, last), find_capture, &capture);
    if (capture.is_hidden)
        return false;
    definition.is_dropped = true;
    VECTOR_PUSH(builder->model->arena, &builder->definitions, definition);
    return true;
}

static void add_block(Builder *builder, const Site *site)
{
    SiteList items = {0};
    list_items(builder->model->arena, site, true, &items);
    const int definitions = builder->definitions.count;
    for (int i = 0; i < items.count && !model_refusal(builder->model); i++) {
        if (drop_definition(builder, &items, i))
            continue;
        builder->privates.count = 0;
        bool reorders = builder->mode == MODEL_TO_REORDER;
        int last =
            reorders && !stmt_loop_depth(items.items[i].stmt) ? group_end(builder, &items, i) : i;
        if (last == i && add_structure(builder, &items.items[i]))
            continue;
        if (reorders && stmt_loop_depth(items.items[i].stmt))
            group_end(builder, &items, i);
        else if (stmt_loop_depth(items.items[i].stmt))
            note_inner_counters(builder, &items, i);
        add_group(builder, &items, i, last);
        i = last;
    }
    builder->definitions.count = definitions;
}

static bool find_directive(const Stmt *stmt, void *context)
{
    Builder *builder = context;
    bool is_parallel = stmt->kind == STMT_LOOP && stmt->as.loop.mode == RUN_THREADS;
    if (stmt->is_directed || (is_parallel && builder->mode == MODEL_TO_REORDER))
        builder_refuse(builder, stmt->span, "directive",
                       "a directive applies to this statement, so it stays as it is");
    return true;
}

static void refuse_effects(Builder *builder, const Stmt *stmt)
{
    Arena *arena = builder->unit->arena;
    const Effects effects = effects_of_stmt(builder->unit, stmt);
    const Expr *call = effects.unknown_call;
    if (call && call->kind == EXPR_CALL && !builder->model->refusal)
        builder->model->refusal = barrier_refusal(builder->unit, call);
    else if (call)
        builder_refuse(builder, call->span, "opaque", "'%s' is %s", expr_describe(arena, call),
                       call->kind == EXPR_OPAQUE ? call->as.opaque.form : "not understood");
    if (effects.opaque)
        builder_refuse(builder, effects.opaque->span, "opaque", "%s is in the way",
                       effects.opaque->as.opaque.form);
    if (effects.jump || effects.label)
        builder_refuse(builder, (effects.jump ? effects.jump : effects.label)->span, "jump",
                       "control jumps here; a loop must run from its top to its end");
    if (effects.volatile_access)
        builder_refuse(builder, effects.volatile_access->span, "volatile",
                       "'%s' is volatile or private to a thread, so its accesses keep their order",
                       expr_describe(arena, effects.volatile_access));
    stmt_walk(stmt, find_directive, builder);
    StmtList items = stmt_items(arena, stmt);
    for (int i = 0; i < items.count && builder->mode == MODEL_TO_REORDER; i++)
        if (items.items[i]->kind == STMT_DECLARE &&
            !(stmt->kind == STMT_BLOCK && stmt->as.block.is_scope))
            builder_refuse(builder, items.items[i]->span, "declaration",
                           "'%s' is declared between the loops; declare it before them",
                           items.items[i]->as.declare.symbol->name);
}

static void refuse_irregular(Builder *builder)
{
    const NestModel *model = builder->model;
    const Stmt *stmt = stmt_unwrap(model->site.stmt);
    if (!model->statements.count)
        builder_refuse(builder, NOWHERE, "empty", "there is no statement in this loop");
    if (!stmt_is_loop(stmt) || (model->loops.count && model->loops.items[0]->stmt == stmt))
        return;
    const Stmt *jump =
        effects_of_stmt(builder->unit, stmt_child(stmt, stmt_child_count(stmt) - 1)).jump;
    if (jump)
        builder_refuse(builder, jump->span, "jump",
                       "this jump exits the loop early, so its trip count is not known in advance");
    builder_refuse(builder, NOWHERE, "not-affine",
                   "the loop does not count by a constant step between bounds that are linear in "
                   "sizes and outer counters");
}

/* A counter that is read outside its loop would see a value that the model does not track. */
static void refuse_stray_counters(Builder *builder)
{
    const NestModel *model = builder->model;
    for (int i = 0; i < model->arrays.count; i++) {
        const Array *array = model->arrays.items[i];
        const Symbol *symbol = array->is_pointee ? NULL : expr_variable(array->base);
        if (symbol && symbol_list_has(&builder->counters, symbol) &&
            !(array->is_hidden && builder->mode == MODEL_AS_WRITTEN))
            builder_refuse(
                builder, array->base->span, "counter-used",
                "the counter '%s' is used outside its loop; give this use a variable of its own",
                symbol->name);
    }
}

/* Some of isl's operations on spaces need their parameters in one order. */
static void align_domains(NestModel *model)
{
    isl_space *sizes = isl_space_params_alloc(model->isl, 0);
    for (int i = 0; i < model->sizes.count; i++)
        sizes = isl_space_add_param_id(sizes, isl_id_copy(model->sizes.items[i]->id));
    for (int i = 0; i < model->statements.count; i++) {
        ModelStatement *statement = model->statements.items[i];
        statement->domain = model_keep_set(
            model, isl_set_align_params(isl_set_copy(statement->domain), isl_space_copy(sizes)));
    }
    isl_space_free(sizes);
}

void builder_fill(NestModel *model, ModelMode mode, bool takes_calls)
{
    Builder builder = {.model = model,
                       .unit = model->site.unit,
                       .mode = mode,
                       .takes_calls = takes_calls,
                       .declared_depth = arena_pointer_table(model->arena)};
    builder.place.is_certain = true;
    builder.place.domain =
        model_keep_set(model, isl_set_universe(isl_space_set_alloc(model->isl, 0, 0)));
    const Position top = builder.place;
    for (int i = 0; i < model->site.path.count - 1; i++)
        if (model->site.path.items[i]->kind == STMT_LOOP)
            symbol_list_add(model->arena, &builder.enclosing,
                            model->site.path.items[i]->as.loop.counter);
    if (builder.unit->rules.arrays_grow)
        builder_refuse(&builder, NOWHERE, "arrays-grow",
                       "arrays may change their shape here, so there is no affine model");
    else
        refuse_effects(&builder, model->site.stmt);
    if (model->refusal)
        return;
    access_find_targets(&builder, model->site.stmt);
    add_block(&builder, &model->site);
    refuse_irregular(&builder);
    subscript_finish(&builder);
    refuse_stray_counters(&builder);
    align_domains(model);
    builder.place = top;
    builder.is_outside = true;
    if (!model_refusal(model))
        surroundings_read(&builder);
    if (!model_refusal(model))
        rows_settle(&builder);
    if (!model_refusal(model))
        alias_check(&builder);
    if (!model_refusal(model))
        needs_settle(model);
    isl_set_free(builder.wraps);
}
