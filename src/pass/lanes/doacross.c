/* DOACROSS: threads take the iterations of a serial loop in turn, and wait for each other.
 *
 * Each dependence that the loop carries starts above a post and ends below a wait. Every iteration
 * waits before it posts, so waiting for the one d back is waiting for all multiples of d.
 *
 * Where the body is one inner loop, that is cut into strips, and each strip waits until the row
 * above is far enough ahead. A wait for a strip that does not exist would be no wait, so each row
 * ends with as many empty strips as it has to lag. */
#include "model/dependence.h"
#include "rewrite/concurrent.h"

enum { SIZE };
enum { LONGEST_LAG = 1 << 16 };

typedef struct {
    const Counted *loop;
    Dependences all;
    const Symbol *number; /* of the iteration, if that takes the counter's place */
    SymbolList privates;
    VECTOR(const Dependence *) carried; /* by the loop, and not through a private scalar */
} Doacross;

/* `turn` is the code that runs between one post and the next. */
static void find_carried(Doacross *doacross, const Stmt *turn)
{
    const Counted *loop = doacross->loop;
    doacross->privates = (SymbolList){0};
    doacross->carried.count = 0;
    for (int i = 0; i < doacross->all.list.count; i++) {
        const Dependence *dependence = &doacross->all.list.items[i];
        const Symbol *symbol = expr_variable(dependence->variable);
        if (dependence->carrier != 0)
            continue;
        if (symbol && type_is_arithmetic(symbol->type) &&
            dependence_can_be_private(loop->site, turn, symbol))
            symbol_list_add(loop->arena, &doacross->privates, symbol);
        else
            VECTOR_PUSH(loop->arena, &doacross->carried, dependence);
    }
}

static const Expr *earlier(const Doacross *doacross, int64_t iterations)
{
    const Counted *loop = doacross->loop;
    return build_offset(
        loop->arena,
        build_variable(loop->arena, doacross->number ? doacross->number : loop->counter),
        -iterations * (doacross->number ? 1 : loop->step));
}

static Stmt *share(const Doacross *doacross, const Stmt *body, int ordered)
{
    const Counted *loop = doacross->loop;
    Arena *arena = loop->arena;
    Stmt *shared = counted_part(loop, NULL, NULL);
    shared->as.loop.body = body;
    if (doacross->number) {
        const Expr *value = counted_value(loop, build_variable(arena, doacross->number));
        shared = build_loop(arena, doacross->number, build_integer(arena, 0),
                            build_convert(arena, &type_long, counted_trips(loop)),
                            build_integer(arena, 1),
                            rewrite_substitute(arena, body, loop->counter, value));
        shared->span = loop->stmt->span;
    }
    shared->as.loop.mode = RUN_THREADS;
    shared->as.loop.ordered = ordered;
    shared->as.loop.privates = doacross->privates;
    return shared;
}

/* The greatest common divisor of the distances. */
static int64_t common_distance(const Doacross *doacross)
{
    int64_t divisor = 0;
    for (int i = 0; i < doacross->carried.count; i++) {
        const Direction *direction = &doacross->carried.items[i]->directions.items[0];
        int64_t distance = direction->has_distance &&
                                   direction->distance <= LONGEST_LAG / ABS(doacross->loop->step)
                               ? direction->distance
                               : 1;
        while (distance) {
            const int64_t rest = divisor % distance;
            divisor = distance;
            distance = rest;
        }
    }
    return divisor;
}

/* NULL if no part of an iteration could run beside another. */
static const Stmt *by_iterations(const Doacross *doacross)
{
    Arena *arena = doacross->loop->arena;
    const StmtList items = stmt_items(arena, doacross->loop->body);
    int wait = items.count, post = 0;
    for (int i = 0; i < items.count; i++)
        for (int k = 0; k < doacross->carried.count; k++) {
            if (rewrite_holds(items.items[i], doacross->carried.items[k]->sink_stmt))
                wait = MIN(wait, i);
            if (rewrite_holds(items.items[i], doacross->carried.items[k]->source_stmt))
                post = i + 1;
        }
    wait = MIN(wait, post);
    const int64_t distance = common_distance(doacross);
    if (distance == 1 && post - wait == items.count)
        return NULL;
    const Expr *awaited = earlier(doacross, distance);
    StmtList body = {0};
    for (int i = 0; i <= items.count; i++) {
        if (i == wait)
            VECTOR_PUSH(arena, &body, build_action(arena, INTRINSIC_AWAIT, &awaited, 1));
        if (i == post)
            VECTOR_PUSH(arena, &body, build_action(arena, INTRINSIC_POST, NULL, 0));
        if (i < items.count)
            VECTOR_PUSH(arena, &body, items.items[i]);
    }
    return share(doacross, build_scope(arena, body.items, body.count), 1);
}

/* By how many inner iterations the rows above must be ahead; -1 if that has no bound. */
static int64_t lead_of(const Doacross *doacross)
{
    int64_t lead = 0;
    for (int i = 0; i < doacross->carried.count; i++) {
        const Dependence *dependence = doacross->carried.items[i];
        const Direction *inner =
            dependence->directions.count > 1 ? &dependence->directions.items[1] : NULL;
        if (!inner ||
            (inner->may_be_earlier && (!inner->has_distance || inner->distance < -LONGEST_LAG)))
            return -1;
        if (inner->may_be_earlier)
            lead = MAX(lead, -inner->distance);
    }
    return lead;
}

/* NULL unless the body is one loop, the same in each row, that need only lag a fixed way. */
static const Stmt *by_strips(const PassContext *context, Doacross *doacross, int64_t size)
{
    const Counted *loop = doacross->loop;
    Arena *arena = loop->arena;
    const Stmt *inner = stmt_unwrap(loop->body);
    if (inner->kind != STMT_LOOP)
        return NULL;
    const Site site = site_find(loop->site, inner);
    const Counted row = counted_loop(context, &site, COUNTED_TO_RESHAPE);
    if (row.refusal || row.is_live || !counted_is_invariant(loop, row.first) ||
        !counted_is_invariant(loop, row.limit))
        return NULL;
    find_carried(doacross, row.body);
    const int64_t lead = lead_of(doacross), lag = (lead + size - 1) / size * size;
    if (lead < 0)
        return NULL;
    const Strips strips = counted_strips(&row, size);
    Loop *header = &strips.outer->as.loop;
    const Expr *position = build_variable(arena, header->counter);
    const Expr *awaited[] = {earlier(doacross, 1), build_offset(arena, position, lag)};
    const Stmt *work = counted_part(&row, strips.first, strips.end);
    if (lag)
        work = build_if(arena, build_binary(arena, OP_LESS, position, header->limit), work, NULL);
    const Stmt *turn[] = {build_action(arena, INTRINSIC_AWAIT, awaited, 2), work,
                          build_action(arena, INTRINSIC_POST, NULL, 0)};
    header->body = build_scope(arena, turn, G_N_ELEMENTS(turn));
    header->limit = build_offset(arena, header->limit, lag);
    const Expr *runs = counted_runs(&row), *outer_runs = counted_runs(loop);
    const Stmt *shared = share(doacross, strips.outer, 2);
    return !runs || (outer_runs && expr_equal(runs, outer_runs))
               ? shared
               : build_if(arena, runs, shared, NULL);
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    if (site->unit->rules.lacks_doacross)
        return pass_refuse(site, site->stmt->span, "compiler",
                           "this compiler does not implement OpenMP's ordered(n) loops");
    const Counted loop = counted_loop(context, site, COUNTED_TO_RESHAPE | COUNTED_BY_MODEL);
    const Refusal *refusal = loop.refusal ? loop.refusal : concurrent_nesting_obstacle(&loop);
    if (!refusal)
        refusal = concurrent_counter_obstacle(&loop);
    if (refusal)
        return (Verdict){.refusal = refusal};
    Doacross doacross = {.loop = &loop, .all = dependence_list(context->analysis, site)};
    if (doacross.all.refusal)
        return (Verdict){.refusal = doacross.all.refusal};
    /* gcc 12 takes i - 1 for a later iteration if i is unsigned. */
    if (loop.counter->type->is_unsigned)
        doacross.number = symbol_fresh(loop.arena, "iteration", &type_long);
    find_carried(&doacross, loop.body);
    if (!doacross.carried.count)
        return rewrite_nothing_to_do(site, "carries no dependence; use parallelize");
    const Stmt *shared = by_strips(context, &doacross, args->values[SIZE].integers[0]);
    if (!shared) {
        find_carried(&doacross, loop.body);
        shared = by_iterations(&doacross);
    }
    if (!shared)
        return pass_refuse(site, site->stmt->span, "dependence",
                           "because of '%s', no iteration over '%s' can start before the last ends",
                           expr_describe(loop.arena, doacross.carried.items[0]->variable),
                           loop.counter->name);
    refusal = counted_leak(&loop, &doacross.privates);
    if (refusal)
        return (Verdict){.refusal = refusal};
    Verdict verdict = pass_accept(
        site, counted_if_runs(&loop, REWRITE_BLOCK(loop.arena, shared, counted_finish(&loop))),
        "shared %s among threads that wait for each other", loop.counter->name);
    verdict.needs = doacross.all.needs;
    return verdict;
}

const Pass pass_doacross = {
    .name = "doacross",
    .summary = "run a serial loop's iterations on threads in turn, synchronized at each dependence",
    .reach = REACH_OUTERMOST,
    .parameters = {{"size", ARGUMENT_INTEGER, "256", 1, 1 << 24, NULL,
                    "iterations of an inner loop between two waits"}},
    .before = "for (i = 2; i < n; i++) {\n    t = slow(b[i]);\n    a[i] = a[i - 2] + t;\n}",
    .after = "#pragma omp parallel for private(t) ordered(1) schedule(static, 1)\n"
             "for (i = 2; i < n; i++) {\n    t = slow(b[i]);\n"
             "    #pragma omp ordered depend(sink: i - 2)\n    a[i] = a[i - 2] + t;\n"
             "    #pragma omp ordered depend(source)\n}",
    .propose = propose,
};
