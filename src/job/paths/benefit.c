/* Counting paths takes a build and a run, so it is done only for nests that may gain by it. */
#include "job/paths/benefit.h"

#include "effects/effects.h"

typedef struct {
    const Unit *unit;
    StmtList around; /* the counted loops above the statement at hand */
    PathBenefit benefit;
} Look;

static bool is_known(const Expr *expr)
{
    int64_t value = 0;
    return expr_current_value(expr, &value);
}

static bool find_choice(const Expr *expr, void *found)
{
    *(bool *)found |= expr->kind == EXPR_CONDITIONAL && !is_known(expr->operands.items[0]);
    return true;
}

static bool branches(const Stmt *stmt)
{
    bool is_found = stmt->kind == STMT_IF || stmt->kind == STMT_SWITCH;
    if (stmt->kind == STMT_ASSIGN || stmt->kind == STMT_DECLARE)
        stmt_walk_exprs(stmt, find_choice, &is_found);
    return is_found;
}

/* A loop that runs as far as one around it, or up to its counter, is not short. */
static PathBenefit trips_benefit(const Look *look, const Loop *loop)
{
    if (look->around.count == 0 || (is_known(loop->first) && is_known(loop->limit)))
        return BENEFIT_NONE;
    if (expr_strip(loop->limit)->kind == EXPR_ELEMENT)
        return BENEFIT_PATHS;
    for (int i = 0; i < look->around.count; i++) {
        const Loop *outer = &look->around.items[i]->as.loop;
        const int sliding =
            expr_mentions(loop->first, outer->counter) + expr_mentions(loop->limit, outer->counter);
        if (sliding == 2)
            return BENEFIT_PATHS;
        if (sliding == 1 || (i == 0 && expr_equal(loop->limit, outer->limit)))
            return BENEFIT_NONE;
    }
    return BENEFIT_SIZES;
}

static void look_at(Look *look, const Stmt *stmt)
{
    const bool is_loop = stmt->kind == STMT_LOOP && !effects_of_stmt(look->unit, stmt).opaque;
    if (look->around.count > 0 && branches(stmt))
        look->benefit = BENEFIT_PATHS;
    if (is_loop && stmt_loop_depth(stmt) == 1)
        look->benefit = MAX(look->benefit, trips_benefit(look, &stmt->as.loop));
    if (is_loop)
        VECTOR_PUSH(look->unit->arena, &look->around, stmt);
    for (int i = 0, count = stmt_child_count(stmt); i < count; i++)
        look_at(look, stmt_child(stmt, i));
    look->around.count -= is_loop;
}

Site benefit_loop_around(const Site *site)
{
    for (int levels = 1; levels < site->path.count; levels++) {
        const Stmt *stmt = site->path.items[site->path.count - 1 - levels];
        if (!stmt_is_loop(stmt))
            continue;
        const Effects effects = effects_of_stmt(site->unit, stmt);
        if (stmt->kind != STMT_LOOP || !stmt->handle || effects.opaque || effects.unknown_call)
            break;
        return site_above(site, levels);
    }
    return (Site){0};
}

PathBenefit benefit_of(const HotNest *hot)
{
    Site site = unit_find_handle(hot->unit, hot->nest.handle);
    for (Site around; (around = benefit_loop_around(&site)).stmt;)
        site = around;
    Look look = {.unit = hot->unit};
    look_at(&look, site.stmt);
    return look.benefit;
}
