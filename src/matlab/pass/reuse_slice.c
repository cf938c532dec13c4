/* Evaluates a slice once where a statement repeats it. Nothing in the statement has an effect,
 * so each time it would be the same. */
#include "lang/matlab/nests.h"
#include "matlab/rewrite/slices.h"

typedef struct {
    Checks checks;
    ExprList seen;
    StmtList before;
} Reuse;

static const Expr *list_slice(const Expr *expr, void *context)
{
    Reuse *reuse = context;
    if (!matlab_is_slice(expr))
        return NULL;
    VECTOR_PUSH(reuse->checks.arena, &reuse->seen, expr);
    return expr;
}

static const Expr *share_slice(const Expr *expr, void *context)
{
    Reuse *reuse = context;
    if (!matlab_is_slice(expr))
        return NULL;
    for (int i = 0; i < reuse->before.count; i++)
        if (form_equal(reuse->before.items[i]->as.assign.value, expr))
            return reuse->before.items[i]->as.assign.target;
    int count = 0;
    for (int i = 0; i < reuse->seen.count; i++)
        count += form_equal(reuse->seen.items[i], expr);
    return count > 1 ? slices_keep(&reuse->checks, expr, &reuse->before) : expr;
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)context;
    (void)args;
    Arena *arena = site->unit->arena;
    const Expr *value = slices_plain_value(site);
    Reuse reuse = {.checks.arena = arena};
    if (value)
        slices_map(arena, value, list_slice, &reuse);
    if (reuse.seen.count < 2)
        return slices_pass_over(site);
    reuse.checks = checks_new(site);
    const Expr *shared = slices_map(arena, value, share_slice, &reuse);
    if (shared == value)
        return slices_pass_over(site);
    checks_require_arrays(&reuse.checks, value);
    return slices_accept(
        &reuse.checks, reuse.before, shared,
        arena_printf(arena, "took %s once",
                     expr_describe(arena, reuse.before.items[0]->as.assign.value)));
}

const Pass pass_reuse_slice = {
    .name = "reuse-slice",
    .summary = "evaluate a MATLAB slice once where a statement repeats it",
    .reach = REACH_STATEMENT,
    .before = "R = A(1:2:n) .* A(1:2:n) + A(1:2:n);",
    .after = "A_part = A(1:2:n);\nR = A_part .* A_part + A_part;",
    .takes_arrays_that_grow = true,
    .propose = propose,
};
