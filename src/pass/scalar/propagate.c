/* Constant propagation: a scalar is replaced by the constant that it holds on every path. Macros
 * and named constants keep their names. */
#include "rewrite/rewrite.h"
#include "rewrite/values.h"

static bool is_constant(const Symbol *symbol, const Expr *value, void *context)
{
    (void)context;
    int64_t number = 0;
    if (symbol->type->is_const || symbol->type->kind == TYPE_POINTER)
        return false;
    return expr_current_value(value, &number) || expr_strip(value)->kind == EXPR_LITERAL;
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)context;
    (void)args;
    Forwarded forwarded = values_forward(site, true, is_constant, NULL);
    if (!forwarded.replaced.count)
        return rewrite_not_applicable(site);
    const char *names = NULL;
    for (int i = 0; i < forwarded.replaced.count; i++)
        names = rewrite_list(site->unit->arena, names, forwarded.replaced.items[i]->name);
    return pass_accept(site, forwarded.stmt, "propagated %s", names);
}

const Pass pass_propagate = {
    .name = "propagate",
    .summary = "replace scalars by the constants that they are known to hold",
    .reach = REACH_ROUTINE,
    .before = "m = 1;\nfor (i = 0; i < n; i++)\n    a[i] = a[i + m];",
    .after = "m = 1;\nfor (i = 0; i < n; i++)\n    a[i] = a[i + 1];",
    .propose = propose,
};
