/* Unswitching: a test that has the same outcome in every iteration moves out of the loop, which is
 * copied for each outcome. */
#include "rewrite/counted.h"
#include "rewrite/dead_code.h"

enum { MOST };

typedef struct {
    const Counted *loop;
    const Stmt *body;
    const Expr *test;
    bool outcome;
} Switching;

static const Expr *find_test(const Expr *expr, void *context)
{
    Switching *switching = context;
    const Counted *loop = switching->loop;
    bool is_first = !switching->test && expr->kind != EXPR_INTEGER && type_is_scalar(expr->type);
    if (is_first && counted_is_invariant(loop, expr) &&
        (can_speculate(loop->unit, expr) ||
         (!loop->effects.unknown_call && rewrite_always_evaluates(switching->body, expr))))
        switching->test = expr;
    return NULL;
}

static const Expr *decide(const Expr *expr, void *context)
{
    const Switching *switching = context;
    return expr_equal(expr, switching->test)
               ? build_boolean(switching->loop->arena, switching->outcome)
               : NULL;
}

static const Stmt *unswitch(const Counted *loop, const Stmt *body, int64_t most, const Expr **first)
{
    Arena *arena = loop->arena;
    Switching switching = {.loop = loop, .body = body};
    if (most > 0)
        dead_code_decide(arena, body, find_test, &switching);
    if (!switching.test)
        return stmt_with_child(arena, stmt_copy(arena, loop->stmt), 0, body);
    const Stmt *versions[2];
    for (int outcome = 0; outcome < 2; outcome++) {
        switching.outcome = outcome;
        versions[outcome] =
            unswitch(loop, dead_code_decide(arena, body, decide, &switching), most - 1, first);
    }
    *first = switching.test;
    const Stmt *choice = build_if(arena, switching.test, versions[true], versions[false]);
    return can_speculate(loop->unit, switching.test) ? choice : counted_if_runs(loop, choice);
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    Counted loop = counted_loop(context, site, COUNTED_ONLY);
    const Refusal *refusal =
        loop.refusal ? loop.refusal : rewrite_copy_obstacle(site->unit, loop.body);
    if (refusal)
        return (Verdict){.refusal = refusal};
    const Expr *test = NULL;
    const Stmt *result = unswitch(&loop, loop.body, args->values[MOST].integers[0], &test);
    if (!test)
        return rewrite_nothing_to_do(site, "has no loop-invariant test");
    return pass_accept(site, result, "moved the test %s out of the loop over %s",
                       expr_describe(loop.arena, test), loop.counter->name);
}

const Pass pass_unswitch = {
    .name = "unswitch",
    .summary = "move a loop-invariant test out of a loop, with a copy of the loop for each outcome",
    .reach = REACH_EVERY_LOOP,
    .parameters = {{"most", ARGUMENT_INTEGER, "2", 1, 4, NULL, "tests to move out of one loop"}},
    .before = "for (i = 0; i < n; i++)\n    a[i] = adds ? a[i] + b[i] : b[i];",
    .after = "if (adds)\n    for (i = 0; i < n; i++)\n        a[i] = a[i] + b[i];\nelse\n"
             "    for (i = 0; i < n; i++)\n        a[i] = b[i];",
    .propose = propose,
};
