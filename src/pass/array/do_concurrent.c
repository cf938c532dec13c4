/* Writes a loop as DO CONCURRENT, which promises the compiler that its iterations are independent.
 */
#include "lang/language.h"
#include "model/dependence.h"
#include "rewrite/counted.h"

/* The compiler wants a routine declared PURE, however harmless its body is. */
static bool find_undeclared_call(const Expr *expr, void *found)
{
    const Symbol *callee = expr->kind == EXPR_CALL ? expr_variable(expr->operands.items[0]) : NULL;
    if (callee && callee->purity == PURITY_UNKNOWN)
        *(const Expr **)found = expr->operands.items[0];
    return true;
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)args;
    if (!site->unit->language->has_concurrent_loops)
        return rewrite_not_applicable(site);
    Counted loop = counted_loop(context, site, COUNTED_TO_RESHAPE | COUNTED_BY_MODEL);
    if (loop.refusal)
        return (Verdict){.refusal = loop.refusal};
    const Expr *callee = NULL;
    stmt_walk_exprs(loop.body, find_undeclared_call, (void *)&callee);
    if (callee)
        return pass_refuse(site, callee->span, "call", "'%s' is not declared PURE",
                           expr_describe(loop.arena, callee));
    Independence independence = dependence_of_iterations(context->analysis, site);
    if (!independence.refusal)
        independence.refusal = counted_leak(&loop, &independence.privates);
    if (independence.refusal)
        return (Verdict){.refusal = independence.refusal};
    Stmt *marked = counted_part(&loop, NULL, NULL);
    marked->as.loop.mode = RUN_CONCURRENT;
    marked->as.loop.privates = independence.privates;
    const Stmt *result =
        loop.is_live
            ? counted_if_runs(&loop, REWRITE_BLOCK(loop.arena, marked, counted_finish(&loop)))
            : marked;
    Verdict verdict =
        pass_accept(site, result, "wrote the loop over %s as DO CONCURRENT", loop.counter->name);
    verdict.needs = independence.needs;
    return verdict;
}

const Pass pass_do_concurrent = {
    .name = "do-concurrent",
    .summary = "write an innermost Fortran loop whose iterations are independent as DO CONCURRENT",
    .reach = REACH_INNERMOST,
    .before = "do i = 1, n\n    a(i) = b(i)\nend do",
    .after = "do concurrent (i = 1:n)\n    a(i) = b(i)\nend do",
    .propose = propose,
};
