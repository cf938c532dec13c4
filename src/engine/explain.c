/* The predicted chain of each assignment in a file. */
#include "engine/explain.h"

#include <math.h>
#include <stdlib.h>

/* The interpreter touches a few pages of its own. */
static const double slack_share = 0.08, slack_bytes = 64 << 10;

static const Expr *assigned_value(const Stmt *stmt)
{
    if (stmt->kind == STMT_ASSIGN)
        return stmt->as.assign.value;
    if (stmt->kind != STMT_OPAQUE || !g_str_equal(stmt->as.opaque.form, FORM_SHOWN))
        return NULL;
    const Expr *shown = stmt_expr(stmt, 0);
    return shown->kind == EXPR_ASSIGN ? shown->operands.items[1] : NULL;
}

static void explain_site(const EngineModel *model, const Site *site, Explanation *all)
{
    for (int i = 0; i < stmt_child_count(site->stmt); i++) {
        Site child = site_child(site, i);
        explain_site(model, &child, all);
    }
    const Expr *value = assigned_value(site->stmt);
    if (!value || value->operands.count == 0)
        return;
    Known known = known_at(site);
    Explained explained = {site->routine, site->stmt, value, chain_tree(model, &known, value),
                           .chain = chain_predict(model, &known, value)};
    if (explained.chain.steps.count > 0)
        VECTOR_PUSH(site->unit->arena, all, explained);
}

static int by_place(const void *a, const void *b)
{
    return ((const Explained *)a)->stmt->span.begin - ((const Explained *)b)->stmt->span.begin;
}

Explanation explain_unit(const EngineModel *model, Unit *unit)
{
    Explanation all = {0};
    for (int i = 0; i < unit->routines.count; i++) {
        Site body = site_of_routine(unit, &unit->routines.items[i]);
        explain_site(model, &body, &all);
    }
    if (all.count > 1)
        qsort(all.items, (size_t)all.count, sizeof(Explained), by_place);
    return all;
}

bool explain_holds(const Explained *explained)
{
    return fabs(explained->measured_bytes - explained->predicted_bytes) <=
           slack_bytes + (slack_share * explained->predicted_bytes);
}
