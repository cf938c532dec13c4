/* Sinks the lanes through a body's loops and branches, down to its simple statements.
 *
 * A loop or a branch on which all lanes agree runs once for all of them. Any other gets a mask, and
 * runs while some lane is active. An idle lane evaluates nothing. */
#include "rewrite/jumps.h"
#include "rewrite/lanes/state.h"

/* Less than this is not worth a loop over the lanes of its own. */
enum { LEAST_BRANCH_WORK = 4 };

static void sink_stmt(Sequence *sequence, const Stmt *stmt);

/* The statements that run in order, with the scopes that no longer declare anything opened up. */
static void flatten(const Lanes *lanes, const Stmt *stmt, StmtList *items)
{
    for (int i = 0; stmt->kind == STMT_BLOCK && i < stmt_child_count(stmt); i++)
        flatten(lanes, stmt_child(stmt, i), items);
    if (stmt->kind != STMT_BLOCK && stmt->kind != STMT_DECLARE)
        VECTOR_PUSH(lanes->arena, items, stmt);
}

/* Whether an item is a branch, and all of it that a dependence concerns is in one of its ways. */
static bool lies_in_one_way(const Stmt *item, const Carried *carried)
{
    int ways = 0;
    bool has_both = false;
    for (int i = 0; item->kind == STMT_IF && i < stmt_child_count(item); i++) {
        const bool has_source = rewrite_holds(stmt_child(item, i), carried->source);
        const bool has_sink = rewrite_holds(stmt_child(item, i), carried->sink);
        ways += has_source || has_sink;
        has_both |= has_source && has_sink;
    }
    return ways == 1 && has_both;
}

typedef struct {
    bool is_scalar;
    bool waits; /* for all lanes to finish the items before it */
} Order;

/* A statement may stand in the tree more than once, so each end is looked for from both sides. */
static void respect(const StmtList *items, const Carried *carried, Order *orders)
{
    int last_source = -1, first_sink = -1, holders = 0;
    for (int i = 0; i < items->count; i++) {
        const bool has_source = rewrite_holds(items->items[i], carried->source);
        const bool has_sink = rewrite_holds(items->items[i], carried->sink);
        orders[i].waits |= has_sink && last_source >= 0;
        last_source = has_source ? i : last_source;
        first_sink = has_sink && first_sink < 0 ? i : first_sink;
        holders += has_source || has_sink;
    }
    if (first_sink < 0 || (holders == 1 && lies_in_one_way(items->items[first_sink], carried)))
        return;
    for (int i = first_sink; i <= last_source; i++)
        orders[i].is_scalar = true;
}

/* Only scratch arrays are still declared, and those have buffers. */
static const Stmt *drop_declaration(const Stmt *stmt, void *arena)
{
    return stmt->kind == STMT_DECLARE ? build_sequence(arena, NULL, 0) : NULL;
}

static void sink_items(Sequence *sequence, const Stmt *block)
{
    Lanes *lanes = sequence->lanes;
    StmtList items = {0};
    flatten(lanes, block, &items);
    Order *orders = ARENA_ARRAY(lanes->arena, Order, items.count + 1);
    for (int i = 0; i < lanes->carried.count; i++)
        respect(&items, &lanes->carried.items[i], orders);
    for (int i = 0; i < items.count; i++) {
        if (orders[i].is_scalar) {
            groups_add(sequence, GROUP_SCALAR, items.items[i]);
            continue;
        }
        if (orders[i].waits)
            groups_end(sequence);
        sink_stmt(sequence, items.items[i]);
    }
}

/* The code for a statement, as a block of its own. */
static const Stmt *sink_apart(const Sequence *outer, const Symbol *mask, int depth,
                              const Stmt *stmt)
{
    Sequence inner = {outer->lanes, mask, .depth = outer->depth + depth};
    sink_items(&inner, stmt);
    groups_end(&inner);
    return rewrite_block(outer->lanes->arena, &inner.done);
}

static void add_shared(Sequence *sequence, const Stmt *stmt)
{
    VECTOR_PUSH(sequence->lanes->arena, &sequence->done, stmt);
}

static bool holds_dependence(const Lanes *lanes, const Stmt *stmt)
{
    for (int i = 0; i < lanes->carried.count; i++)
        if (rewrite_holds(stmt, lanes->carried.items[i].source) &&
            rewrite_holds(stmt, lanes->carried.items[i].sink))
            return true;
    return false;
}

/* Whether it ends in one more test, which may drop more lanes. */
static bool tests_again(const Lanes *lanes, const Stmt *way)
{
    StmtList items = {0};
    flatten(lanes, way, &items);
    const Stmt *last = items.count ? items.items[items.count - 1] : way;
    return last->kind == STMT_IF && !last->as.branch.otherwise &&
           operands_work(last->as.branch.then) >= LEAST_BRANCH_WORK;
}

static const Stmt *one_by_one(const Sequence *outer, const Symbol *mask, const Stmt *way)
{
    Sequence inner = {outer->lanes, mask, .depth = outer->depth};
    groups_add(&inner, GROUP_SCALAR, way);
    groups_end(&inner);
    return rewrite_block(outer->lanes->arena, &inner.done);
}

static void sink_way(Sequence *sequence, const Symbol *mask, const Stmt *way)
{
    Lanes *lanes = sequence->lanes;
    Arena *arena = lanes->arena;
    const LaneBranches branches = lanes->options.branches;
    if (branches == BRANCHES_SURVIVORS && !tests_again(lanes, way) && !stmt_loop_depth(way)) {
        groups_end(sequence);
        add_shared(sequence, one_by_one(sequence, mask, way));
        return;
    }
    const Expr *active = groups_tally(sequence, mask);
    const Expr *some = build_binary(arena, OP_NOT_EQUAL, active, build_integer(arena, 0));
    if (branches != BRANCHES_COHERENT || sequence->mask) {
        add_shared(sequence, build_if(arena, some, sink_apart(sequence, mask, 0, way), NULL));
        return;
    }
    const Stmt *all = sink_apart(sequence, NULL, 0, way);
    add_shared(sequence, build_if(arena, build_binary(arena, OP_EQUAL, active, lanes->count), all,
                                  build_if(arena, some, one_by_one(sequence, mask, way), NULL)));
}

static void sink_uniform_branch(Sequence *sequence, const Stmt *stmt)
{
    groups_end(sequence);
    const Stmt *then = sink_apart(sequence, sequence->mask, 0, stmt->as.branch.then);
    const Stmt *otherwise = stmt->as.branch.otherwise;
    add_shared(sequence,
               build_if(sequence->lanes->arena, stmt->as.branch.condition, then,
                        otherwise ? sink_apart(sequence, sequence->mask, 0, otherwise) : NULL));
}

static void sink_branch(Sequence *sequence, const Stmt *stmt)
{
    Lanes *lanes = sequence->lanes;
    Arena *arena = lanes->arena;
    const Expr *condition = stmt->as.branch.condition;
    const bool is_uniform = privates_is_uniform(lanes, condition);
    bool opens = stmt_loop_depth(stmt) || holds_dependence(lanes, stmt) ||
                 operands_need_moving(lanes, stmt, sequence->mask);
    for (int i = 0; i < stmt_child_count(stmt); i++) {
        const int work = operands_work(stmt_child(stmt, i));
        opens |= operands_need_moving(lanes, stmt_child(stmt, i), true) || (is_uniform && work) ||
                 (lanes->options.branches != BRANCHES_MASKED && work >= LEAST_BRANCH_WORK);
    }
    if (!opens) {
        groups_add(sequence, GROUP_VECTOR, stmt);
        return;
    }
    if (is_uniform) {
        sink_uniform_branch(sequence, stmt);
        return;
    }
    const Expr *zero = build_integer(arena, 0), *one = build_integer(arena, 1);
    const Symbol *taken = groups_new_mask(lanes, "taken"), *other = NULL;
    operands_add(sequence,
                 rewrite_set(arena, taken, build_conditional(arena, condition, one, zero)));
    if (stmt->as.branch.otherwise) {
        other = groups_new_mask(lanes, "not_taken");
        groups_add(
            sequence, GROUP_VECTOR,
            rewrite_set(arena, other,
                        build_binary(arena, OP_SUBTRACT, one, build_variable(arena, taken))));
        groups_idle_value(sequence, other, 0);
    }
    groups_idle_value(sequence, taken, 0);
    sink_way(sequence, taken, stmt->as.branch.then);
    if (other)
        sink_way(sequence, other, stmt->as.branch.otherwise);
}

/* A loop that the lanes leave at different times, as what one lane does in each round. */
typedef struct {
    Lanes *lanes;
    const Symbol *running; /* its mask */
    const Stmt *leave;     /* stands for each break of this loop, until jumps_remove takes it out */
    const Stmt *start, *body, *next;
    const Expr *condition;
    bool tests_last;
    const Symbol *counter; /* if all lanes share it */
} Rounds;

static const Stmt *stop_lane(const Rounds *rounds)
{
    Arena *arena = rounds->lanes->arena;
    return rewrite_set(arena, rounds->running, build_integer(arena, 0));
}

static const Stmt *replace_break(const Stmt *stmt, void *context)
{
    const Rounds *rounds = context;
    if (stmt->kind == STMT_JUMP && stmt->as.jump.kind == JUMP_BREAK && !stmt->as.jump.levels)
        return REWRITE_BLOCK(rounds->lanes->arena, stop_lane(rounds), rounds->leave);
    return stmt->kind == STMT_BLOCK || stmt->kind == STMT_IF ? NULL : stmt;
}

typedef struct {
    const Stmt *leave;
    int end;
} Exit;

static int end_of_round(const Stmt *stmt, void *context)
{
    const Exit *exit = context;
    return stmt == exit->leave ? exit->end : -1;
}

/* NULL if a jump remains. */
static const Stmt *round_of(Rounds *rounds)
{
    const Lanes *lanes = rounds->lanes;
    Arena *arena = lanes->arena;
    rounds->leave = build_stmt(arena, STMT_JUMP);
    StmtList items = {0};
    flatten(lanes, stmt_map(arena, rounds->body, replace_break, rounds), &items);
    if (rounds->next)
        flatten(lanes, rounds->next, &items);
    if (rounds->condition && rounds->tests_last)
        VECTOR_PUSH(
            arena, &items,
            build_if(arena, rewrite_negate(arena, rounds->condition), stop_lane(rounds), NULL));
    if (!jumps_remove(lanes->unit, &items, end_of_round, &(Exit){rounds->leave, items.count}))
        return NULL;
    const Stmt *round = rewrite_block(arena, &items);
    if (effects_of_stmt(lanes->unit, round).jump)
        return NULL;
    return rounds->condition && !rounds->tests_last
               ? build_if(arena, rounds->condition, round, stop_lane(rounds))
               : round;
}

static Stmt *step_counter(Arena *arena, const Symbol *counter, int64_t step)
{
    Stmt *next = rewrite_set(arena, counter, build_integer(arena, ABS(step)));
    next->as.assign.op = step > 0 ? OP_ADD : OP_SUBTRACT;
    return next;
}

/* Lanes that start at one value share the counter, and so still read neighbouring elements. */
static bool count_rounds(Rounds *rounds, const Stmt *stmt, int64_t *step)
{
    Lanes *lanes = rounds->lanes;
    Arena *arena = lanes->arena;
    const Loop *loop = &stmt->as.loop;
    const Symbol *counter = loop->counter;
    if (!expr_constant(loop->step, step) || *step == 0 || counter->type->kind != TYPE_INTEGER)
        return false;
    const bool is_bound = symbol_list_has(&lanes->counters, counter);
    if (is_bound && privates_is_uniform(lanes, loop->first))
        counter = rounds->counter =
            loop->declares_counter ? symbol_fresh(arena, counter->name, counter->type) : counter;
    else if (is_bound)
        counter = body_new_scalar(&lanes->body, counter->name, counter->type);
    rounds->body = stmt_rename(arena, loop->body, loop->counter, counter);
    const Expr *limit = loop->limit;
    const Stmt *fix_limit = NULL;
    if (lanes->unit->rules.bounds_fixed_on_entry) {
        const Symbol *end = body_new_scalar(&lanes->body, "last", counter->type);
        fix_limit = rewrite_set(arena, end, limit);
        limit = build_variable(arena, end);
    }
    const Operator inclusive = *step > 0 ? OP_LESS_EQUAL : OP_GREATER_EQUAL;
    rounds->condition = build_binary(arena, loop->compare == OP_NONE ? inclusive : loop->compare,
                                     build_variable(arena, counter), limit);
    rounds->start = REWRITE_BLOCK(
        arena, fix_limit, rounds->counter ? NULL : rewrite_set(arena, counter, loop->first));
    rounds->next = rounds->counter ? NULL : step_counter(arena, counter, *step);
    return true;
}

static bool sink_rounds(Sequence *sequence, const Stmt *stmt)
{
    Lanes *lanes = sequence->lanes;
    Arena *arena = lanes->arena;
    const While *repeat = &stmt->as.repeat;
    Rounds rounds = {lanes, .running = groups_new_mask(lanes, "running")};
    int64_t step = 0;
    if (stmt->kind == STMT_WHILE)
        rounds = (Rounds){lanes,        rounds.running,    .start = repeat->start, repeat->body,
                          repeat->next, repeat->condition, repeat->tests_last};
    const Stmt *round =
        stmt->kind == STMT_WHILE || count_rounds(&rounds, stmt, &step) ? round_of(&rounds) : NULL;
    if (!round)
        return false;
    if (rounds.start)
        sink_items(sequence, rounds.start);
    groups_add(sequence, GROUP_VECTOR, rewrite_set(arena, rounds.running, build_integer(arena, 1)));
    groups_idle_value(sequence, rounds.running, 0);
    groups_end(sequence);

    Sequence inner = {lanes, rounds.running, .depth = sequence->depth + 1};
    sink_items(&inner, round);
    const Expr *active = groups_tally(&inner, rounds.running);
    add_shared(&inner,
               build_if(arena, build_binary(arena, OP_EQUAL, active, build_integer(arena, 0)),
                        build_stmt(arena, STMT_JUMP), NULL));
    const Symbol *counter = rounds.counter;
    if (counter) {
        add_shared(sequence, counter == stmt->as.loop.counter
                                 ? rewrite_set(arena, counter, stmt->as.loop.first)
                                 : build_declare(arena, counter, stmt->as.loop.first));
        add_shared(&inner, step_counter(arena, counter, step));
    }
    Stmt *loop = build_stmt(arena, STMT_WHILE);
    loop->as.repeat.body = build_scope(arena, inner.done.items, inner.done.count);
    add_shared(sequence, loop);
    return true;
}

static bool is_uniform_loop(const Lanes *lanes, const Stmt *stmt)
{
    const Loop *loop = &stmt->as.loop;
    return stmt->kind == STMT_LOOP && symbol_list_has(&lanes->counters, loop->counter) &&
           privates_is_uniform(lanes, loop->first) && privates_is_uniform(lanes, loop->limit) &&
           privates_is_uniform(lanes, loop->step) && !effects_of_stmt(lanes->unit, loop->body).jump;
}

static void sink_stmt(Sequence *sequence, const Stmt *stmt)
{
    Lanes *lanes = sequence->lanes;
    if (is_uniform_loop(lanes, stmt)) {
        groups_end(sequence);
        const StmtList body =
            stmt_items(lanes->arena, sink_apart(sequence, sequence->mask, 1, stmt->as.loop.body));
        add_shared(sequence, rewrite_with_body(lanes->arena, stmt, &body));
    } else if (stmt->kind == STMT_IF) {
        sink_branch(sequence, stmt);
    } else if (stmt->kind == STMT_ASSIGN || stmt->kind == STMT_EVALUATE) {
        operands_add(sequence, stmt);
    } else if (!stmt_is_loop(stmt) || !sink_rounds(sequence, stmt)) {
        groups_add(sequence, GROUP_SCALAR, stmt);
    }
}

StmtList sink_body(Lanes *lanes)
{
    Arena *arena = lanes->arena;
    Sequence sequence = {.lanes = lanes};
    for (int i = 0; i < lanes->opening.count; i++)
        if (lanes->opening.items[i]->kind == STMT_LOOP)
            groups_add(&sequence, GROUP_SCALAR, lanes->opening.items[i]);
    for (int i = 0; i < lanes->opening.count; i++)
        if (lanes->opening.items[i]->kind != STMT_LOOP)
            groups_add(&sequence, GROUP_VECTOR, lanes->opening.items[i]);
    groups_end(&sequence);
    const int copying = lanes->groups.count;
    lanes->scalar = NULL;
    sink_items(&sequence, lanes->body.stmt);
    const Stmt *scalar = lanes->scalar;
    for (int i = 0; i < lanes->closing.count; i++)
        groups_add(&sequence, GROUP_SCALAR, lanes->closing.items[i]);
    groups_end(&sequence);
    lanes->scalar = scalar;
    for (int i = copying; i < lanes->groups.count; i++) {
        StmtList *items = &lanes->groups.items[i].items;
        for (int k = 0; k < items->count; k++)
            items->items[k] =
                stmt_map_exprs(arena, stmt_map(arena, items->items[k], drop_declaration, arena),
                               memory_redirect, lanes);
    }
    return sequence.done;
}
