/* Searches that can be written as reductions: the index of a minimum or a maximum, and the last
 * iteration that passes a test. Only one iteration's assignments survive such a loop, so vector
 * loops find that iteration, and the body runs for it alone. */
#include "effects/reduction.h"
#include "rewrite/counted.h"

typedef struct {
    const Counted *loop;
    const Expr *condition;
    Update extreme; /* its stmt is NULL if the condition looks at nothing that the loop writes */
} Search;

/* Every assignment sets another scalar to something that the loop does not change. */
static bool only_records(const Counted *loop, const Effects *effects, const StmtList *items)
{
    SymbolList seen = {0};
    for (int i = 0; i < items->count; i++) {
        const Stmt *item = items->items[i];
        const Symbol *symbol = rewrite_defined(item);
        if (!symbol || item->kind != STMT_ASSIGN || !rewrite_is_simple(loop->unit, item) ||
            symbol_list_has(&seen, symbol) ||
            !effects_leave_alone(loop->unit, effects, rewrite_stored(loop->arena, item)))
            return false;
        VECTOR_PUSH(loop->arena, &seen, symbol);
    }
    return items->count > 0;
}

/* Whether two loops are sure to compute the same bits: a compiler may fuse a product into a sum, or
 * call another version of a function, in one of them only. */
static bool is_repeatable(const Expr *expr)
{
    if (rewrite_is_access(expr))
        return true;
    for (int i = 0; i < expr->operands.count; i++)
        if (!is_repeatable(expr->operands.items[i]))
            return false;
    if (expr->type->kind == TYPE_INTEGER)
        return true;
    return expr->kind == EXPR_CALL ? reduction_is_magnitude(expr)
                                   : expr->kind != EXPR_BINARY || expr->as.op <= OP_SUBTRACT;
}

static bool match(const Counted *loop, Search *search)
{
    const Stmt *branch = stmt_unwrap(loop->body);
    if (branch->kind != STMT_IF || branch->as.branch.otherwise)
        return false;
    Effects effects = effects_of_stmt(loop->unit, loop->body);
    StmtList items = stmt_items(loop->arena, branch->as.branch.then);
    *search = (Search){.loop = loop, .condition = branch->as.branch.condition};
    if (!only_records(loop, &effects, &items) ||
        !effects_expr_is_pure(loop->unit, search->condition))
        return false;
    if (effects_leave_alone(loop->unit, &effects, search->condition))
        return true;
    for (int i = 0; i < items.count && items.count > 1; i++) {
        Update *update = &search->extreme;
        if (reduction_match(loop->unit,
                            build_if(loop->arena, search->condition, items.items[i], NULL),
                            update) &&
            update->is_strict && is_repeatable(update->terms.items[0]) &&
            type_equal(update->terms.items[0]->type, update->reduction.symbol->type))
            return true;
    }
    return false;
}

/* for each iteration: if (when) if (value op scalar) scalar = value. */
static const Stmt *vector_loop(const Counted *loop, const Expr *when, const Symbol *scalar,
                               Operator op, const Expr *value)
{
    Arena *arena = loop->arena;
    const Expr *result = build_variable(arena, scalar);
    const Expr *is_better = build_and(arena, when, build_binary(arena, op, value, result));
    const Stmt *update = build_if(arena, is_better, build_assign(arena, result, value), NULL);
    Stmt *stmt = counted_part(loop, NULL, NULL);
    stmt->as.loop.body = update;
    stmt->as.loop.mode = RUN_SIMD;
    VECTOR_PUSH(arena, &stmt->as.loop.reductions, (Reduction){scalar, op});
    return stmt;
}

/* Runs the body for the first or the last iteration that passes a test. If none does, it runs for
 * the other end, where the body's own test fails. */
static const Stmt *run_one(const Counted *loop, const Expr *test, bool is_first)
{
    Arena *arena = loop->arena;
    const Expr *counter = build_variable(arena, loop->counter);
    const Symbol *found = rewrite_temporary(arena, counter, "found");
    Operator op = is_first == (loop->step > 0) ? OP_LESS : OP_GREATER;
    return REWRITE_BLOCK(arena,
                         build_declare(arena, found, is_first ? counted_last(loop) : loop->first),
                         vector_loop(loop, test, found, op, counter),
                         counted_instance(loop, build_variable(arena, found)));
}

static const Stmt *find_extreme(const Search *search)
{
    const Counted *loop = search->loop;
    Arena *arena = loop->arena;
    Operator op = search->extreme.reduction.op;
    const Expr *old = build_variable(arena, search->extreme.reduction.symbol);
    const Symbol *best = rewrite_temporary(arena, old, "best");
    const Expr *value = search->extreme.terms.items[0], *result = build_variable(arena, best);
    const Stmt *place = run_one(loop, build_binary(arena, OP_EQUAL, value, result), true);
    return REWRITE_BLOCK(arena, build_declare(arena, best, old),
                         vector_loop(loop, NULL, best, op, value),
                         build_if(arena, build_binary(arena, op, result, old), place, NULL));
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)args;
    Counted loop = counted_loop(context, site, COUNTED_TO_RESHAPE);
    if (loop.refusal)
        return (Verdict){.refusal = loop.refusal};
    Search search;
    if (!match(&loop, &search))
        return rewrite_nothing_to_do(
            site, "is not a search for the index of a minimum, a maximum or a last match");
    const Stmt *result =
        search.extreme.stmt ? find_extreme(&search) : run_one(&loop, search.condition, false);
    return pass_accept(
        site, counted_if_runs(&loop, REWRITE_BLOCK(loop.arena, result, counted_finish(&loop))),
        "turned the search over %s into reductions", loop.counter->name);
}

const Pass pass_reduction = {
    .name = "reduction",
    .summary =
        "turn a search for the index of a minimum, a maximum or a last match into reductions",
    .reach = REACH_INNERMOST,
    .before = "for (i = 0; i < n; i++)\n    if (a[i] < 0)\n        last = i;",
    .after = "int i_found = 0;\n#pragma omp simd reduction(max:i_found)\nfor (i = 0; i < n; i++)\n"
             "    if (a[i] < 0 && i > i_found)\n        i_found = i;\nif (a[i_found] < 0)\n"
             "    last = i_found;",
    .propose = propose,
};
