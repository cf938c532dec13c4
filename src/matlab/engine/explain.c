/* The predicted chain of each assignment in a file. */
#include "matlab/engine/explain.h"

#include <math.h>
#include <stdlib.h>

/* The interpreter touches a few pages of its own. */
static const double slack_share = 0.08, slack_bytes = 64 << 10;

/* Copying or adding this much takes long enough for a region. */
static const double visible_bytes = 24 << 20;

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

double explain_predicted_bytes(const Explained *explained)
{
    double bytes = 0;
    for (int i = 0; i < explained->step_bytes.count; i++)
        bytes += explained->step_bytes.items[i];
    return bytes;
}

/* Of any other block it is not known whether its code looks like a copy, like arithmetic or both.
 */
static bool is_arithmetic(const Step *block)
{
    static const char *const names[] = {"plus", "minus", "times", "rdivide", "ldivide", NULL};
    for (int i = 0; i < block->instructions.count; i++)
        if (g_strv_contains(names, block->instructions.items[i]))
            return true;
    return false;
}

/* reached[k] says that the steps so far can account for just the first k regions. Neighbouring
 * steps may share a region, and one step may show as several. */
bool explain_order_holds(const Explained *explained)
{
    const Work *regions = explained->regions.items;
    int count = explained->regions.count;
    g_autofree bool *reached = g_new0(bool, (size_t)count + 1);
    reached[0] = true;
    for (int i = 0; i < explained->step_bytes.count && count > 0; i++) {
        const Step *step = explained->chain.steps.items[i];
        bool is_known = step->slice || is_arithmetic(step);
        bool must_show = is_known && explained->step_bytes.items[i] >= visible_bytes;
        Work work = step->slice ? WORK_COPY : WORK_COMPUTE;
        for (int k = 1; k <= count; k++)
            reached[k] |= reached[k - 1] && (!is_known || regions[k - 1] == work);
        for (int k = 0; k <= count && must_show; k++)
            reached[k] &= k > 0 && regions[k - 1] == work;
    }
    return reached[count];
}

bool explain_holds(const Explained *explained)
{
    double predicted = explain_predicted_bytes(explained);
    return fabs(explained->measured_bytes - predicted) <= slack_bytes + (slack_share * predicted) &&
           explain_order_holds(explained);
}
