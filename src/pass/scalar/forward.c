/* Forward substitution: a scalar that a loop has just assigned is replaced by its value, as long as
 * neither has changed. Integers always do, so that subscripts can be analysed; other values only
 * if that repeats no arithmetic. */
#include "rewrite/counted.h"
#include "rewrite/dead_code.h"
#include "rewrite/values.h"

typedef struct {
    const Symbol *symbol;
    int assignments, declarations;
} Definitions;

static bool count_definition(const Stmt *stmt, void *context)
{
    Definitions *definitions = context;
    if (rewrite_defined(stmt) == definitions->symbol)
        ++*(stmt->kind == STMT_ASSIGN ? &definitions->assignments : &definitions->declarations);
    return true;
}

static bool is_worth_it(const Symbol *symbol, const Expr *value, void *context)
{
    const Site *site = context;
    Effects effects = effects_of_expr(site->unit, value);
    if (effects.reading_call || effects.touching_call)
        return false;
    if (symbol->type->kind == TYPE_INTEGER || symbol->type->kind == TYPE_POINTER ||
        rewrite_size(value) == 1)
        return true;
    Definitions definitions = {.symbol = symbol};
    stmt_walk(site->stmt, count_definition, &definitions);
    int uses = rewrite_count(site->stmt, build_variable(site->unit->arena, symbol)) -
               definitions.assignments;
    return uses <= definitions.assignments + definitions.declarations;
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)context;
    (void)args;
    Forwarded forwarded = values_forward(site, false, is_worth_it, (void *)site);
    if (!forwarded.replaced.count)
        return rewrite_nothing_to_do(site, "assigns no scalar that can be forward-substituted");
    const char *names = NULL;
    for (int i = 0; i < forwarded.replaced.count; i++)
        names = rewrite_list(site->unit->arena, names, forwarded.replaced.items[i]->name);
    return pass_accept(site, dead_code_remove(site, forwarded.stmt, &forwarded.replaced),
                       "substituted %s", names);
}

const Pass pass_forward = {
    .name = "forward",
    .summary = "replace a scalar in a loop by the expression that was assigned to it",
    .reach = REACH_OUTERMOST,
    .before = "for (i = 0; i < n; i++) {\n    j = i + 1;\n    a[i] = a[j];\n}",
    .after = "for (i = 0; i < n; i++)\n    a[i] = a[i + 1];",
    .propose = propose,
};
