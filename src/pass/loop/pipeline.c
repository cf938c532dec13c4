/* Pipelined parallelism, for a loop whose iterations depend on each other. The body is cut into
 * stages wherever no dependence runs from below the cut to above it. Each stage has a thread, and
 * works one strip behind the stage before, so all that it depends on is finished. */
#include "model/dependence.h"
#include "rewrite/counted.h"

enum { SIZE };
enum { MOST_STATEMENTS = 32 };

/* No cut may fall after `first` and up to `last`. */
static void keep_together(bool *stays_with_previous, int first, int last)
{
    for (int i = first + 1; i <= last; i++)
        stays_with_previous[i] = true;
}

static bool *find_bound_items(Arena *arena, const StmtList *items, const Dependences *dependences)
{
    bool *stays_with_previous = ARENA_ARRAY(arena, bool, items->count + 1);
    for (int i = 0; i < items->count; i++)
        for (int k = i + 1; k < items->count; k++) {
            const Stmt *above = items->items[i], *below = items->items[k];
            if (above->kind == STMT_DECLARE && stmt_mentions(below, above->as.declare.symbol))
                keep_together(stays_with_previous, i, k);
            for (int d = 0; d < dependences->list.count; d++)
                if (rewrite_holds(below, dependences->list.items[d].source_stmt) &&
                    rewrite_holds(above, dependences->list.items[d].sink_stmt))
                    keep_together(stays_with_previous, i, k);
        }
    return stays_with_previous;
}

/* One stage's loop over the strip that starts `position` iterations in, if there is such a strip.
 */
static const Stmt *stage_loop(const Counted *loop, const StmtList *items, const Expr *position,
                              int64_t size)
{
    Arena *arena = loop->arena;
    const Expr *trips = build_convert(arena, &type_long, counted_trips(loop));
    const Expr *end =
        build_intrinsic(arena, INTRINSIC_MIN, build_offset(arena, position, size), trips);
    Stmt *part = rewrite_with_body(
        arena, counted_part(loop, counted_value(loop, position), counted_value(loop, end)), items);
    part->as.loop.declares_counter = true;
    const Symbol *own = symbol_fresh(arena, loop->counter->name, loop->counter->type);
    const Expr *exists =
        build_and(arena, build_binary(arena, OP_GREATER_EQUAL, position, build_integer(arena, 0)),
                  build_binary(arena, OP_LESS, position, trips));
    return build_if(arena, exists, stmt_rename(arena, part, loop->counter, own), NULL);
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    Counted loop = counted_loop(context, site, COUNTED_TO_RESHAPE | COUNTED_BY_MODEL);
    const Refusal *refusal = loop.refusal ? loop.refusal : counted_leak(&loop, &(SymbolList){0});
    if (refusal)
        return (Verdict){.refusal = refusal};
    if (stmt_items(loop.arena, loop.body).count > MOST_STATEMENTS)
        return pass_refuse(site, site->stmt->span, "too-large", "the body has over %d statements",
                           MOST_STATEMENTS);
    Dependences dependences = dependence_list(context->analysis, site);
    if (dependences.refusal)
        return (Verdict){.refusal = dependences.refusal};
    Arena *arena = loop.arena;
    StmtList items = stmt_items(arena, loop.body), stages = {0};
    const bool *stays_with_previous = find_bound_items(arena, &items, &dependences);
    int64_t size = args->values[SIZE].integers[0];
    Strips strips = counted_strips(&loop, size);
    const Symbol *stage = symbol_fresh(arena, "stage", &type_int);
    for (int first = 0, end = 1; end <= items.count; end++) {
        if (stays_with_previous[end])
            continue;
        StmtList own = rewrite_slice(&items, first, end);
        const Expr *position = build_offset(
            arena, build_variable(arena, strips.outer->as.loop.counter), -stages.count * size);
        const Expr *is_own = build_binary(arena, OP_EQUAL, build_variable(arena, stage),
                                          build_integer(arena, stages.count));
        const Stmt *work = build_if(arena, is_own, stage_loop(&loop, &own, position, size), NULL);
        VECTOR_PUSH(arena, &stages, work);
        first = end;
    }
    if (stages.count < 2)
        return pass_refuse(site, site->stmt->span, "dependence",
                           "the statements of the loop over '%s' make a single stage",
                           loop.counter->name);
    Stmt *team =
        build_loop(arena, stage, build_integer(arena, 0), build_integer(arena, stages.count),
                   build_integer(arena, 1), rewrite_block(arena, &stages));
    team->as.loop.mode = RUN_THREADS;
    Loop *outer = &strips.outer->as.loop;
    outer->body = team;
    outer->limit = build_offset(arena, outer->limit, (stages.count - 1) * size);
    Verdict verdict = pass_accept(
        site, counted_if_runs(&loop, REWRITE_BLOCK(arena, strips.outer, counted_finish(&loop))),
        "pipelined %s in %d stages", loop.counter->name, stages.count);
    verdict.needs = dependences.needs;
    return verdict;
}

const Pass pass_pipeline = {
    .name = "pipeline",
    .summary = "run the stages of a serial loop on threads, each one strip behind the last",
    .reach = REACH_OUTERMOST,
    .parameters = {{"size", ARGUMENT_INTEGER, "4096", 1, 1 << 24, NULL, "iterations in a strip"}},
    .before = "for (i = 1; i < n; i++) {\n    a[i] += a[i - 1];\n    b[i] = b[i - 1] * a[i];\n}",
    .after = "for (strip = 0; strip < n - 1 + 4096; strip += 4096)\n    #pragma omp parallel for\n"
             "    for (stage = 0; stage < 2; stage++) {\n"
             "        /* stage 0: a[i] += a[i - 1] over this strip */\n"
             "        /* stage 1: b[i] = b[i - 1] * a[i] over the one before */\n    }",
    .propose = propose,
};
