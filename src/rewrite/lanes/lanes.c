/* The steps from a loop to its strips of lanes. */
#include "rewrite/lanes/lanes.h"

#include "rewrite/concurrent.h"
#include "rewrite/lanes/state.h"
#include "rewrite/lanes/streams.h"

/* Less arithmetic than this does not repay the buffers. */
enum { LEAST_VECTOR_WORK = 3 };

static bool find_fixture(const Stmt *stmt, void *found)
{
    const bool has_mode = stmt->kind == STMT_LOOP && stmt->as.loop.mode != RUN_SERIAL;
    const bool is_filled_array = stmt->kind == STMT_DECLARE && stmt->as.declare.value &&
                                 stmt->as.declare.symbol->type->kind == TYPE_ARRAY;
    if ((has_mode || is_filled_array) && !*(const Stmt **)found)
        *(const Stmt **)found = stmt;
    return true;
}

static const Refusal *check_content(const Lanes *lanes)
{
    const Stmt *fixture = NULL;
    stmt_walk(lanes->body.stmt, find_fixture, (void *)&fixture);
    if (fixture && fixture->kind == STMT_LOOP)
        return refusal_new(lanes->arena, fixture->span, "already-parallel",
                           "a loop inside the one over '%s' already runs in parallel",
                           lanes->body.site->stmt->as.loop.counter->name);
    if (fixture)
        return refusal_new(lanes->arena, fixture->span, "declaration",
                           "the lanes cannot each have a copy of '%s', an array with an "
                           "initializer; set its elements in a loop",
                           fixture->as.declare.symbol->name);
    return NULL;
}

static const Refusal *check_shape(const Lanes *lanes)
{
    const Stmt *loop = lanes->body.site->stmt;
    const char *name = loop->as.loop.counter->name;
    const int height = stmt_loop_depth(lanes->body.stmt) + 1;
    int64_t first = 0, limit = 0;
    if (expr_current_value(loop->as.loop.first, &first) &&
        expr_current_value(loop->as.loop.limit, &limit) &&
        (double)MAX(first, limit) - (double)MIN(first, limit) < BODY_SHORT_LOOP)
        return refusal_new(lanes->arena, loop->span, "too-short",
                           "the loop over '%s' has too few iterations to fill vectors", name);
    if (height < lanes->options.height)
        return refusal_new(lanes->arena, loop->span, "too-shallow",
                           "loops must nest %d deep from '%s' in, not counting short ones",
                           lanes->options.height, name);
    if (lanes->options.height == 1 && height > 1)
        return refusal_new(lanes->arena, loop->span, "not-innermost",
                           "the loop over '%s' holds another that is not short; the pass "
                           "'outer-lanes' takes such loops",
                           name);
    return NULL;
}

static const Refusal *check_gain(const Lanes *lanes)
{
    const char *name = lanes->loop.counter->name;
    if (lanes->options.height == 1 && lanes->sums.count && lanes->vector_work)
        return NULL;
    if (lanes->options.height == 1 && lanes->groups.count == 1 && !lanes->scalar &&
        !lanes->body.is_reshaped)
        return refusal_new(
            lanes->arena, lanes->loop.stmt->span, "nothing-to-do",
            "nothing in the loop over '%s' must stay scalar; the pass 'vectorize' takes it whole",
            name);
    if (lanes->options.height > 1 ? lanes->inner_work > 0 : lanes->vector_work >= LEAST_VECTOR_WORK)
        return NULL;
    for (int i = 0; i < lanes->carried.count; i++) {
        const Carried *carried = &lanes->carried.items[i];
        if (lanes->options.height > 1 || carried->source != carried->sink)
            return refusal_new(lanes->arena, carried->sink->span, "dependence",
                               "'%s' has a dependence from line %d to here that the loop over '%s' "
                               "carries, which leaves too little to run in vector lanes",
                               carried->name, span_line(carried->source->span), name);
    }
    return refusal_new(
        lanes->arena, lanes->loop.stmt->span, "nothing-to-do",
        "the loop over '%s' has too little arithmetic that could run in vector lanes", name);
}

/* The old loop, from a number of iterations on. */
static const Stmt *remainder_loop(const Lanes *lanes, const Expr *done)
{
    Stmt *rest = counted_part(&lanes->loop, counted_value(&lanes->loop, done), NULL);
    rest->as.loop.body = lanes->body.site->stmt->as.loop.body;
    rest->is_finished = true;
    return rest;
}

static const Refusal *check_threads(const Lanes *lanes)
{
    const Counted *loop = &lanes->loop;
    if (lanes->carried.count || lanes->sums.count)
        return refusal_new(lanes->arena, loop->stmt->span, "dependence",
                           "the loop over '%s' carries a dependence through '%s', so its strips "
                           "cannot run on several threads",
                           loop->counter->name,
                           lanes->sums.count ? lanes->sums.items[0].total->name
                                             : lanes->carried.items[0].name);
    for (int i = 0; i < lanes->counters.count; i++)
        if (effects_escapes(lanes->counters.items[i]))
            return refusal_new(lanes->arena, loop->stmt->span, "counter-escapes",
                               "the threads would share the counter '%s'; make it a local variable",
                               lanes->counters.items[i]->name);
    return concurrent_nesting_obstacle(loop);
}

static void share_among_threads(const Lanes *lanes, Loop *strips)
{
    SymbolList own = {0};
    strips->mode = RUN_THREADS;
    VECTOR_PUSH(lanes->arena, &own, lanes->loop.counter);
    for (int i = 0; i < lanes->borrowed.count; i++)
        VECTOR_PUSH(lanes->arena, &own, lanes->borrowed.items[i]);
    for (int i = 0; i < lanes->counters.count; i++)
        VECTOR_PUSH(lanes->arena, &own, lanes->counters.items[i]);
    for (int i = 0; i < own.count; i++)
        if (stmt_mentions(strips->body, own.items[i]) && !stmt_declares(strips->body, own.items[i]))
            symbol_list_add(lanes->arena, &strips->privates, own.items[i]);
}

static const Stmt *build_strips(Lanes *lanes)
{
    Arena *arena = lanes->arena;
    const Counted *loop = &lanes->loop;
    const char *name = loop->counter->name;
    const bool has_short_strip = lanes->options.height == 1 && !lanes->sums.count;
    const Symbol *strip = symbol_fresh(arena, arena_printf(arena, "%s_strip", name), &type_long);
    const Symbol *end = symbol_fresh(arena, arena_printf(arena, "%s_in_lanes", name), &type_long);
    const Expr *start = build_variable(arena, strip), *done = build_variable(arena, end);
    const Expr *width = build_integer(arena, lanes->options.width);
    StmtList items = {0};
    VECTOR_PUSH(arena, &items,
                build_declare(arena, lanes->first->as.symbol, counted_value(loop, start)));
    lanes->count = width;
    if (has_short_strip) {
        const Symbol *count = symbol_fresh(arena, "lane_count", &type_int);
        const Expr *left =
            build_intrinsic(arena, INTRINSIC_MIN, width, build_difference(arena, done, start));
        VECTOR_PUSH(arena, &items,
                    build_declare(arena, count, build_convert(arena, &type_int, left)));
        lanes->count = build_variable(arena, count);
    }
    const StmtList code = sink_body(lanes);
    groups_finish(lanes);
    rewrite_append(arena, &items, &lanes->arrays);
    rewrite_append(arena, &items, &code);
    Stmt *strips = build_loop(arena, strip, build_integer(arena, 0), done, width,
                              rewrite_block(arena, &items));
    strips->note = arena_printf(arena, "%d iterations of %s at a time, one in each vector lane",
                                lanes->options.width, name);
    strips->is_finished = true;
    if (lanes->options.uses_threads)
        share_among_threads(lanes, &strips->as.loop);
    const Expr *trips = build_offset(arena, build_convert(arena, &type_long, counted_trips(loop)),
                                     -lanes->body.keeps_last);
    if (!has_short_strip)
        trips = build_product(arena, build_binary(arena, OP_DIVIDE, trips, width), width);
    StmtList all = {0};
    VECTOR_PUSH(arena, &all, build_declare(arena, end, trips));
    rewrite_append(arena, &all, &lanes->before);
    VECTOR_PUSH(arena, &all, strips);
    rewrite_append(arena, &all, &lanes->after);
    VECTOR_PUSH(arena, &all,
                has_short_strip && !lanes->body.keeps_last ? counted_finish(loop)
                                                           : remainder_loop(lanes, done));
    return counted_if_runs(loop, rewrite_block(arena, &all));
}

Verdict lanes_propose(const PassContext *context, const Site *site, LaneOptions options)
{
    Arena *arena = site->unit->arena;
    Lanes lanes = {context, options, site->unit, arena, .body = body_open(site)};
    const Refusal *refusal = check_content(&lanes);
    if (!refusal)
        refusal = rewrite_copy_obstacle(site->unit, lanes.body.stmt);
    if (refusal)
        return (Verdict){.refusal = refusal};
    body_unroll(&lanes.body);
    if ((refusal = check_shape(&lanes)))
        return (Verdict){.refusal = refusal};
    /* What follows takes for granted that no jump leaves the body. */
    Site trial = rewrite_trial(site, body_loop(&lanes.body));
    lanes.loop = counted_loop(context, &trial, COUNTED_TO_COPY | COUNTED_BY_MODEL);
    if (lanes.loop.refusal)
        return (Verdict){.refusal = lanes.loop.refusal};
    body_split_arrays(&lanes.body);
    body_select_neighbours(&lanes.body);
    body_forward_indices(&lanes.body);
    body_split_terms(&lanes.body);
    if ((refusal = privates_find(&lanes)))
        return (Verdict){.refusal = refusal};
    if (options.streams)
        streams_cut(&lanes.body, options.streams);
    trial = rewrite_trial(site, body_loop(&lanes.body));
    const Symbol *counter = lanes.loop.counter;
    lanes.lane = symbol_fresh(arena, "lane", &type_int);
    lanes.first = build_variable(
        arena, symbol_fresh(arena, arena_printf(arena, "%s_first", counter->name), counter->type));
    if ((refusal = memory_analyse(&lanes, &trial)))
        return (Verdict){.refusal = refusal};
    if (options.uses_threads && (refusal = check_threads(&lanes)))
        return (Verdict){.refusal = refusal};
    const Stmt *strips = build_strips(&lanes);
    if ((refusal = check_gain(&lanes)))
        return (Verdict){.refusal = refusal};
    Verdict verdict = pass_accept(
        site, strips, "ran %s in %d vector lanes%s", counter->name, options.width,
        lanes.scalar && lanes.scalar->span.source
            ? arena_printf(arena, ", around scalar code on line %d", span_line(lanes.scalar->span))
            : "");
    verdict.needs = lanes.needs;
    verdict.needs.conditions = lanes.body.pins;
    for (int i = 0; i < lanes.needs.conditions.count; i++)
        VECTOR_PUSH(arena, &verdict.needs.conditions, lanes.needs.conditions.items[i]);
    for (int i = 0; i < lanes.small.count; i++)
        VECTOR_PUSH(arena, &verdict.needs.conditions, lanes.small.items[i]);
    return verdict;
}
