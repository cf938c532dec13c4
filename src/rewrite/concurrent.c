/* The legality that the passes for lanes and threads share. */
#include "rewrite/concurrent.h"

#include "rewrite/reductions.h"

static Independence independence_of(const PassContext *context, Reductions *reductions)
{
    const Counted *loop = reductions->loop;
    Site trial = rewrite_trial(loop->site, reductions_without_updates(reductions));
    Independence independence = dependence_of_iterations(context->analysis, &trial);
    if (!independence.refusal)
        independence.refusal = counted_leak(loop, &independence.privates);
    return independence;
}

static bool find_threads(const Stmt *stmt, void *found)
{
    *(bool *)found |=
        stmt->is_directed || (stmt->kind == STMT_LOOP && stmt->as.loop.mode == RUN_THREADS);
    return true;
}

const Refusal *concurrent_nesting_obstacle(const Counted *loop)
{
    bool is_taken = rewrite_is_concurrent(loop->site);
    stmt_walk(loop->body, find_threads, &is_taken);
    if (!is_taken)
        return NULL;
    return refusal_new(loop->arena, loop->stmt->span, "already-parallel",
                       "a loop around or inside the one over '%s' already runs in parallel",
                       loop->counter->name);
}

const Refusal *concurrent_counter_obstacle(const Counted *loop)
{
    if (rewrite_is_plain(loop->unit, loop->body, loop->counter) || !effects_escapes(loop->counter))
        return NULL;
    return refusal_new(loop->arena, loop->stmt->span, "counter-escapes",
                       "the body may reach '%s' by another name", loop->counter->name);
}

Verdict concurrent_propose(const PassContext *context, const Counted *loop, Stmt *marked,
                           const char *verb)
{
    Arena *arena = loop->arena;
    const Refusal *refusal = concurrent_counter_obstacle(loop);
    if (refusal)
        return (Verdict){.refusal = refusal};
    Reductions reductions = reductions_find(loop);
    Independence independence = independence_of(context, &reductions);
    Reductions repaired = reductions;
    const Refusal *changes =
        independence.refusal ? NULL : reductions_keep_results(&repaired, &independence);
    if (!changes)
        reductions = repaired;
    else if (!context->may_reassociate)
        independence.refusal = changes;
    if (independence.refusal)
        return (Verdict){.refusal = independence.refusal};
    marked->as.loop.privates = independence.privates;
    marked->as.loop.body = reductions_body(&reductions);
    for (int i = 0; i < reductions.accumulators.count; i++)
        VECTOR_PUSH(arena, &marked->as.loop.reductions, reductions.accumulators.items[i].reduction);
    StmtList items = reductions.before;
    VECTOR_PUSH(arena, &items, marked);
    rewrite_append(arena, &items, &reductions.after);
    if (loop->is_live)
        VECTOR_PUSH(arena, &items, counted_finish(loop));
    const Stmt *result = items.count == 1 ? marked : rewrite_block(arena, &items);
    Verdict verdict =
        pass_accept(loop->site, loop->is_live ? counted_if_runs(loop, result) : result, "%s %s",
                    verb, loop->counter->name);
    verdict.needs = independence.needs;
    for (int i = 0; i < reductions.numbers.count; i++) {
        const Expr *start = build_variable(arena, reductions.numbers.items[i]);
        VECTOR_PUSH(arena, &verdict.needs.conditions, build_binary(arena, OP_EQUAL, start, start));
    }
    return verdict;
}
