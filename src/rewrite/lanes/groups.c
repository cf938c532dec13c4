/* Loops over the lanes. Each runs its statements on scalars, as the user wrote them:
 *
 *     for (lane = 0; lane < 32; lane++) {
 *         i = i_first + lane;
 *         s = s_lanes[lane];
 *         if (mask) s += a[j][i];
 *         s_lanes[lane] = s;
 *     }
 *
 * So a branch ends in a choice between values, not in a masked store, and only the scalars that
 * pass from one such loop to another need an array. */
#include "effects/liveness.h"
#include "rewrite/lanes/state.h"
#include "rewrite/lanes/streams.h"

/* gcc unrolls a loop of so few iterations before it would vectorize it, unless told otherwise. */
enum { MOST_UNROLLED = 16, NARROW_BYTES = 32 };

void groups_end(Sequence *sequence)
{
    Lanes *lanes = sequence->lanes;
    Group *group = &sequence->pending;
    if (!group->items.count && !group->idle.count && !group->tail.count)
        return;
    group->mask = group->kind == GROUP_MATH ? NULL : sequence->mask;
    group->place = build_scope(lanes->arena, NULL, 0);
    VECTOR_PUSH(lanes->arena, &sequence->done, group->place);
    VECTOR_PUSH(lanes->arena, &lanes->groups, *group);
    *group = (Group){0};
}

static void turn_to(Sequence *sequence, GroupKind kind)
{
    if (sequence->pending.kind != kind || kind == GROUP_MATH)
        groups_end(sequence);
    sequence->pending.kind = kind;
}

/* Whether the statement would bring the pending loop past its limit of streams. */
static bool would_crowd(const Sequence *sequence, const Stmt *stmt)
{
    const Lanes *lanes = sequence->lanes;
    if (!lanes->options.streams || sequence->mask || sequence->pending.kind != GROUP_VECTOR)
        return false;
    StmtList items = rewrite_slice(&sequence->pending.items, 0, sequence->pending.items.count);
    const int before = streams_count(lanes->unit, lanes->loop.counter, &items);
    VECTOR_PUSH(lanes->arena, &items, stmt);
    const int after = streams_count(lanes->unit, lanes->loop.counter, &items);
    return before > 0 && after > MAX(before, lanes->options.streams);
}

void groups_add(Sequence *sequence, GroupKind kind, const Stmt *stmt)
{
    Lanes *lanes = sequence->lanes;
    turn_to(sequence, kind);
    if (would_crowd(sequence, stmt))
        groups_end(sequence);
    VECTOR_PUSH(lanes->arena, &sequence->pending.items, stmt);
    if (kind == GROUP_SCALAR) {
        lanes->scalar = lanes->scalar ? lanes->scalar : stmt;
        return;
    }
    const int work = operands_work(stmt);
    lanes->vector_work += work;
    lanes->inner_work += sequence->depth ? work + 1 : 0;
}

void groups_idle_value(Sequence *sequence, const Symbol *scalar, int value)
{
    Arena *arena = sequence->lanes->arena;
    turn_to(sequence, GROUP_VECTOR);
    if (sequence->mask)
        VECTOR_PUSH(arena, &sequence->pending.idle,
                    rewrite_set(arena, scalar, build_integer(arena, value)));
}

/* As wide as the data, or the compiler would have to pack and unpack it. */
static const Type *mask_type(const Lanes *lanes)
{
    return lanes->element_size > type_int.size ? &type_long : &type_int;
}

const Symbol *groups_new_mask(Lanes *lanes, const char *name)
{
    return body_new_scalar(&lanes->body, name, mask_type(lanes));
}

static Stmt *add_to(Arena *arena, const Symbol *sum, const Expr *term)
{
    Stmt *add = rewrite_set(arena, sum, term);
    add->as.assign.op = OP_ADD;
    return add;
}

const Expr *groups_tally(Sequence *sequence, const Symbol *mask)
{
    Arena *arena = sequence->lanes->arena;
    const Symbol *tally = symbol_fresh(arena, "active", mask->type);
    turn_to(sequence, GROUP_VECTOR);
    VECTOR_PUSH(arena, &sequence->done, build_declare(arena, tally, build_integer(arena, 0)));
    VECTOR_PUSH(arena, &sequence->pending.tail, add_to(arena, tally, build_variable(arena, mask)));
    sequence->pending.tally = tally;
    groups_end(sequence);
    return build_variable(arena, tally);
}

typedef struct {
    Lanes *lanes;
    SymbolList scalars;
    GHashTable *arrays; /* the lane's element, for each scalar that has an array */
} Widening;

static const Expr *new_lane_array(const Lanes *lanes, const char *name, const Type *type,
                                  const Symbol *index, StmtList *declarations)
{
    Arena *arena = lanes->arena;
    const Expr *width = build_integer(arena, lanes->options.width);
    const Expr *subscript = build_variable(arena, index);
    const Symbol *array = build_array(lanes->unit, name, type, &width, 1);
    VECTOR_PUSH(arena, declarations, build_declare(arena, array, NULL));
    return build_element(lanes->unit, build_variable(arena, array), &subscript, 1);
}

static const Expr *widen(const Expr *expr, void *context)
{
    const Widening *widening = context;
    return expr->kind == EXPR_VARIABLE ? g_hash_table_lookup(widening->arrays, expr->as.symbol)
                                       : NULL;
}

static const Expr *element_of(const Widening *widening, const Symbol *scalar)
{
    return g_hash_table_lookup(widening->arrays, scalar);
}

/* Whether the group goes through a list of its active lanes, which takes no branch. */
static bool lists_lanes(const Group *group)
{
    return group->kind == GROUP_SCALAR && group->mask;
}

/* What one lane does. */
static const Stmt *lane_code(const Lanes *lanes, const Group *group)
{
    Arena *arena = lanes->arena;
    StmtList code = {0};
    if (group->mask && group->items.count + group->idle.count && !lists_lanes(group))
        VECTOR_PUSH(arena, &code,
                    build_if(arena,
                             build_binary(arena, OP_NOT_EQUAL, build_variable(arena, group->mask),
                                          build_integer(arena, 0)),
                             rewrite_block(arena, &group->items),
                             group->idle.count ? rewrite_block(arena, &group->idle) : NULL));
    else
        rewrite_append(arena, &code, &group->items);
    rewrite_append(arena, &code, &group->tail);
    return build_sequence(arena, code.items, code.count);
}

static bool needs_array(const Lanes *lanes, const Group *group, const Stmt *code,
                        const Symbol *scalar)
{
    if (lists_lanes(group) && group->mask == scalar)
        return true;
    return stmt_mentions(code, scalar) &&
           (group->kind == GROUP_MATH || liveness_reads_first(lanes->unit, code, scalar));
}

static Stmt *lane_loop(const Lanes *lanes, GroupKind kind, const StmtList *items)
{
    Arena *arena = lanes->arena;
    Stmt *stmt = build_loop(arena, lanes->lane, build_integer(arena, 0), lanes->count,
                            build_integer(arena, 1), rewrite_block(arena, items));
    if (kind == GROUP_SCALAR)
        return stmt;
    Loop *loop = &stmt->as.loop;
    loop->mode = RUN_SIMD;
    loop->lanes = lanes->options.is_wide ? pass_wide_lanes(lanes->context, lanes->element_size) : 0;
    loop->lanes = loop->lanes <= lanes->options.width ? loop->lanes : 0;
    const int per_vector = loop->lanes ? loop->lanes : NARROW_BYTES / lanes->element_size;
    if (kind == GROUP_VECTOR && lanes->count->kind == EXPR_INTEGER &&
        lanes->options.width <= MOST_UNROLLED)
        loop->unroll_hint = MAX(1, lanes->options.width / per_vector);
    return stmt;
}

static const Stmt *listed_loop(const Widening *widening, const Group *group, const StmtList *items)
{
    const Lanes *lanes = widening->lanes;
    Arena *arena = lanes->arena;
    const Symbol *count = symbol_fresh(arena, "survivor_count", &type_int);
    const Symbol *index = symbol_fresh(arena, "survivor", &type_int);
    StmtList code = {0}, lists = {0}, runs = {0};
    const Expr *entry = new_lane_array(lanes, "survivors", &type_int, index, &code);
    VECTOR_PUSH(arena, &code, build_declare(arena, count, build_integer(arena, 0)));
    VECTOR_PUSH(arena, &lists,
                build_assign(arena,
                             expr_substitute(arena, entry, index, build_variable(arena, count)),
                             build_variable(arena, lanes->lane)));
    VECTOR_PUSH(
        arena, &lists,
        add_to(arena, count, build_convert(arena, &type_int, element_of(widening, group->mask))));
    VECTOR_PUSH(arena, &code, lane_loop(lanes, GROUP_SCALAR, &lists));
    VECTOR_PUSH(arena, &runs, build_declare(arena, lanes->lane, entry));
    rewrite_append(arena, &runs, items);
    VECTOR_PUSH(arena, &code,
                build_loop(arena, index, build_integer(arena, 0), build_variable(arena, count),
                           build_integer(arena, 1), rewrite_block(arena, &runs)));
    return rewrite_block(arena, &code);
}

/* Sets the counter of the user's loop for one lane. */
static const Stmt *set_counter(const Lanes *lanes, const Stmt **code, SymbolList *privates)
{
    Arena *arena = lanes->arena;
    const Counted *loop = &lanes->loop;
    const Symbol *counter = loop->counter;
    const Expr *way = build_product(arena, build_variable(arena, lanes->lane),
                                    build_integer(arena, ABS(loop->step)));
    const Expr *value =
        build_binary(arena, loop->step > 0 ? OP_ADD : OP_SUBTRACT, lanes->first, way);
    if (loop->stmt->as.loop.declares_counter && !counter->is_generated &&
        lanes->unit->rules.has_pointers)
        return build_declare(arena, counter, value);
    if (loop->stmt->as.loop.declares_counter || effects_escapes(counter) ||
        counter->is_seen_after || rewrite_is_concurrent(lanes->body.site)) {
        const Symbol *own = symbol_fresh(arena, counter->name, counter->type);
        *code = stmt_rename(arena, *code, counter, own);
        return build_declare(arena, own, value);
    }
    symbol_list_add(arena, privates, counter);
    return rewrite_set(arena, counter, value);
}

/* `set` holds the scalars whose arrays have values by now; `unset` gets those that are loaded
 * before that, and truth values, which a checked build must not load unset even in an idle lane. */
static const Stmt *build_group(const Widening *widening, const Group *group, const Stmt *code,
                               SymbolList *set, SymbolList *unset)
{
    const Lanes *lanes = widening->lanes;
    Arena *arena = lanes->arena;
    StmtList items = {0}, loads = {0}, stores = {0};
    SymbolList privates = {0};
    const Effects effects = effects_of_stmt(lanes->unit, code);
    for (int i = 0; i < widening->scalars.count; i++) {
        const Symbol *scalar = widening->scalars.items[i];
        if (!stmt_mentions(code, scalar))
            continue;
        const Expr *element = element_of(widening, scalar);
        const bool is_loaded = element && !liveness_overwrites(lanes->unit, code, scalar);
        if ((is_loaded || (element && lists_lanes(group))) &&
            (!symbol_list_has(set, scalar) || scalar->type->kind == TYPE_BOOLEAN))
            symbol_list_add(arena, unset, scalar);
        if (symbol_list_has(&lanes->body.own, scalar))
            VECTOR_PUSH(arena, &items, build_declare(arena, scalar, is_loaded ? element : NULL));
        else if (is_loaded)
            VECTOR_PUSH(arena, &loads, rewrite_set(arena, scalar, element));
        if (!symbol_list_has(&lanes->body.own, scalar))
            VECTOR_PUSH(arena, &privates, scalar);
        if (element && effects_may_write(lanes->unit, &effects, scalar)) {
            VECTOR_PUSH(arena, &stores,
                        build_assign(arena, element, build_variable(arena, scalar)));
            symbol_list_add(arena, set, scalar);
        }
    }
    if (stmt_mentions(code, lanes->loop.counter))
        VECTOR_PUSH(arena, &items, set_counter(lanes, &code, &privates));
    rewrite_append(arena, &items, &loads);
    VECTOR_PUSH(arena, &items, code);
    rewrite_append(arena, &items, &stores);
    if (lists_lanes(group))
        return listed_loop(widening, group, &items);
    Stmt *loop = lane_loop(lanes, group->kind, &items);
    if (group->kind == GROUP_VECTOR)
        loop->as.loop.privates = privates;
    if (group->tally)
        VECTOR_PUSH(arena, &loop->as.loop.reductions, (Reduction){group->tally, OP_ADD});
    return loop;
}

static void add_partial_sum(Lanes *lanes, Widening *widening, const PartialSum *sum)
{
    Arena *arena = lanes->arena;
    const Expr *part = new_lane_array(lanes, arena_printf(arena, "%ss", sum->part->name),
                                      sum->part->type, lanes->lane, &lanes->before);
    g_hash_table_insert(widening->arrays, (void *)sum->part, (void *)part);
    const Stmt *start = build_assign(arena, part, build_integer(arena, sum->op == OP_MULTIPLY));
    Stmt *fold = rewrite_set(arena, sum->total, part);
    fold->as.assign.op = sum->op;
    VECTOR_PUSH(arena, &lanes->before, lane_loop(lanes, GROUP_SCALAR, &(StmtList){&start, 1, 0}));
    VECTOR_PUSH(arena, &lanes->after,
                lane_loop(lanes, GROUP_SCALAR, &(StmtList){(const Stmt *[]){fold}, 1, 0}));
}

void groups_finish(Lanes *lanes)
{
    Arena *arena = lanes->arena;
    Widening widening = {lanes, .arrays = arena_pointer_table(arena)};
    SymbolList set = {0}, unset = {0};
    for (int i = 0; i < lanes->sums.count; i++) {
        add_partial_sum(lanes, &widening, &lanes->sums.items[i]);
        VECTOR_PUSH(arena, &set, lanes->sums.items[i].part);
    }
    const Stmt **codes = ARENA_ARRAY(arena, const Stmt *, lanes->groups.count + 1);
    for (int i = 0; i < lanes->groups.count; i++)
        codes[i] = lane_code(lanes, &lanes->groups.items[i]);
    for (int i = 0; i < lanes->borrowed.count + lanes->body.own.count; i++) {
        const Symbol *scalar = i < lanes->borrowed.count
                                   ? lanes->borrowed.items[i]
                                   : lanes->body.own.items[i - lanes->borrowed.count];
        VECTOR_PUSH(arena, &widening.scalars, scalar);
        for (int k = 0; k < lanes->groups.count && !element_of(&widening, scalar); k++)
            if (needs_array(lanes, &lanes->groups.items[k], codes[k], scalar))
                g_hash_table_insert(
                    widening.arrays, (void *)scalar,
                    (void *)new_lane_array(lanes, arena_printf(arena, "%s_lanes", scalar->name),
                                           scalar->type, lanes->lane, &lanes->arrays));
    }
    for (int i = 0; i < lanes->groups.count; i++) {
        const Group *group = &lanes->groups.items[i];
        const StmtList call = stmt_items(arena, stmt_map_exprs(arena, codes[i], widen, &widening));
        *group->place = group->kind == GROUP_MATH
                            ? *lane_loop(lanes, GROUP_MATH, &call)
                            : *build_group(&widening, group, codes[i], &set, &unset);
    }
    StmtList zeroes = {0};
    for (int i = 0; i < unset.count; i++)
        VECTOR_PUSH(arena, &zeroes,
                    build_assign(arena, element_of(&widening, unset.items[i]),
                                 unset.items[i]->type->kind == TYPE_BOOLEAN
                                     ? build_boolean(arena, false)
                                     : build_integer(arena, 0)));
    if (zeroes.count)
        VECTOR_PUSH(arena, &lanes->arrays, lane_loop(lanes, GROUP_VECTOR, &zeroes));
}
