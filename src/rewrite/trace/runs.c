/* A scan for the end of a stretch, and the loop that runs it. */
#include "rewrite/trace/runs.h"

Runs runs_new(const Branch *branch, const Expr *test, int64_t block)
{
    return (Runs){branch, test, cursor_new(branch->loop, "start"), cursor_new(branch->loop, "end"),
                  block};
}

static const Expr *agrees(const Runs *runs, const Cursor *cursor, const bool *pattern, int place)
{
    const Expr *test = cursor_expr(cursor, runs->test, place);
    return pattern[place] ? test : rewrite_negate(cursor->loop->arena, test);
}

static const Stmt *scan_blocks(const Runs *runs, const bool *pattern, int period)
{
    const Counted *loop = runs->branch->loop;
    Arena *arena = loop->arena;
    const int64_t length = runs->block * period;
    const Symbol *misses = symbol_fresh(arena, "misses", &type_int);
    const Symbol *lane = symbol_fresh(arena, "lane", &type_int);
    const Counted rest = counted_narrow(loop, runs->end.value, NULL);
    const Cursor probe = {loop, NULL, counted_value(&rest, build_variable(arena, lane))};
    StmtList tests = {0};
    for (int i = 0; i < period; i++) {
        Stmt *count = rewrite_set(arena, misses, build_integer(arena, 1));
        count->as.assign.op = OP_ADD;
        const Expr *differs = rewrite_negate(arena, agrees(runs, &probe, pattern, i));
        VECTOR_PUSH(arena, &tests, build_if(arena, differs, count, NULL));
    }
    const Expr *zero = build_integer(arena, 0);
    Stmt *lanes =
        build_loop(arena, lane, zero, build_integer(arena, length), build_integer(arena, period),
                   build_scope(arena, tests.items, tests.count));
    lanes->as.loop.mode = RUN_SIMD;
    VECTOR_PUSH(arena, &lanes->as.loop.reductions, (Reduction){misses, OP_ADD});
    lanes->is_finished = true;
    const Stmt *body = REWRITE_BLOCK(
        arena, build_declare(arena, misses, zero), lanes,
        build_if(arena, build_binary(arena, OP_GREATER, build_variable(arena, misses), zero),
                 cursor_jump(&runs->end, JUMP_BREAK), NULL),
        cursor_advance(&runs->end, length));
    return CURSOR_WHILE(&runs->end, body, cursor_has(&runs->end, length));
}

static const Stmt *scan_singly(const Runs *runs, const bool *pattern, int period)
{
    Arena *arena = runs->branch->loop->arena;
    ExprList conditions = {0};
    VECTOR_PUSH(arena, &conditions, cursor_has(&runs->end, period));
    for (int i = 0; i < period; i++)
        VECTOR_PUSH(arena, &conditions, agrees(runs, &runs->end, pattern, i));
    return cursor_while(&runs->end, &conditions, cursor_advance(&runs->end, period));
}

/* NULL if its iterations have nothing to do. */
static const Stmt *stretch(const Runs *runs, const bool *pattern, int period)
{
    const Counted *loop = runs->branch->loop;
    Arena *arena = loop->arena;
    const Expr *counter = build_variable(arena, loop->counter);
    StmtList copies = {0};
    for (int i = 0; i < period; i++) {
        const Counted side = branch_side(runs->branch, pattern[i]);
        if (stmt_items(arena, side.body).count > 0)
            VECTOR_PUSH(arena, &copies,
                        counted_instance(&side, build_offset(arena, counter, i * loop->step)));
    }
    if (copies.count == 0)
        return NULL;
    if (copies.count == 1)
        copies = stmt_items(arena, copies.items[0]);
    Stmt *part =
        rewrite_with_body(arena, counted_part(loop, runs->start.value, runs->end.value), &copies);
    if (period > 1)
        part->as.loop.step = build_integer(arena, period * loop->step);
    return part;
}

const Stmt *runs_take(const Runs *runs, const bool *pattern, int period)
{
    Arena *arena = runs->branch->loop->arena;
    return REWRITE_BLOCK(arena, runs->block > 1 ? scan_blocks(runs, pattern, period) : NULL,
                         scan_singly(runs, pattern, period), stretch(runs, pattern, period),
                         rewrite_set(arena, runs->start.symbol, runs->end.value));
}

const Stmt *runs_repeat(const Runs *runs, const Stmt *round)
{
    Arena *arena = runs->branch->loop->arena;
    const Stmt *body =
        REWRITE_BLOCK(arena, build_declare(arena, runs->end.symbol, runs->start.value), round);
    const Stmt *rounds = CURSOR_WHILE(&runs->start, body, cursor_has(&runs->start, 1));
    return branch_tidy(runs->branch, cursor_walk(&runs->start, rounds, NULL));
}
