/* Which nests are worth taking as regions of their own. */
#include "job/region.h"

#include "effects/effects.h"
#include "lang/language.h"

#include <math.h>

enum { SHORT_TRIPS = 9 };

static double known_trips(const Stmt *stmt)
{
    const Loop *loop = &stmt->as.loop;
    int64_t first = 0, limit = 0, step = 0;
    if (stmt->kind != STMT_LOOP || !expr_current_value(loop->first, &first) ||
        !expr_current_value(loop->limit, &limit) || !expr_current_value(loop->step, &step) ||
        step == 0)
        return INFINITY;
    const double steps = ((double)limit - (double)first) / (double)step;
    const bool is_inclusive = loop->compare == OP_NONE || loop->compare == OP_LESS_EQUAL ||
                              loop->compare == OP_GREATER_EQUAL;
    return fmax(1, is_inclusive ? floor(steps) + 1 : ceil(steps));
}

/* Of the statement in it that runs most often. An array statement may be a loop of any length. */
static double most_runs(const Stmt *stmt)
{
    double most = stmt->kind == STMT_ASSIGN && stmt->as.assign.target->type->rank ? INFINITY : 1;
    for (int i = 0; i < stmt_child_count(stmt); i++)
        most = fmax(most, most_runs(stmt_child(stmt, i)));
    return stmt_is_loop(stmt) ? most * known_trips(stmt) : most;
}

bool region_is_short(Unit *unit, const Nest *nest)
{
    const Stmt *stmt = unit_find_handle(unit, nest->handle).stmt;
    return stmt && !unit->rules.arrays_grow && stmt_loop_depth(stmt) > 0 &&
           most_runs(stmt) <= SHORT_TRIPS;
}

bool region_can_be_had(Unit *unit, const Nest *nest)
{
    const Stmt *stmt = unit_find_handle(unit, nest->handle).stmt;
    if (!nest->refusal || nest->is_shared || !stmt)
        return stmt != NULL;
    const Effects effects = effects_of_stmt(unit, stmt);
    const Expr *call = effects.unknown_call;
    return stmt->kind == STMT_LOOP && !effects.opaque &&
           (!call || (call->kind == EXPR_CALL && effects_callee(unit, call)));
}

bool region_only_computes(Unit *unit, const Nest *nest)
{
    const Stmt *stmt = unit_find_handle(unit, nest->handle).stmt;
    if (!stmt || stmt_loop_depth(stmt) == 0)
        return false;
    const Effects effects = effects_of_stmt(unit, stmt);
    return !effects.unknown_call && (!effects.opaque || nest->is_shared);
}

bool region_copies_array(Unit *unit, const Nest *nest)
{
    const Stmt *loop = unit_find_handle(unit, nest->handle).stmt;
    if (!loop || !stmt_is_loop(loop) || !unit->rules.has_array_syntax || unit->rules.arrays_grow)
        return false;
    const StmtList items = stmt_items(unit->arena, stmt_child(loop, stmt_child_count(loop) - 1));
    for (int i = 0; i < items.count; i++) {
        const Stmt *meaning = language_masked(unit, items.items[i]);
        const Stmt *stmt = meaning ? meaning : items.items[i];
        if (stmt->kind == STMT_ASSIGN && expr_variable(stmt->as.assign.target) &&
            expr_variable(stmt->as.assign.value) && stmt->as.assign.value->type->rank)
            return true;
    }
    return false;
}
