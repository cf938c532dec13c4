/* Control flow in the Fortran statements that the IL leaves opaque. */
#include "lang/fortran/details.h"
#include "profile/paths/obstacles.h"

static const char *action_of(const LogicalLine *line)
{
    const char *text = line_keywords(line);
    return line_after(text, "if(") ? line_skip_group(text + 2) : text;
}

/* A statement whose blocks, if it has any, stay as they are. */
static CfgFlow closed_flow(const Unit *unit, const Stmt *stmt, Obstacles *obstacles)
{
    const ScannedFile *scanned = ((const UnitDetails *)unit->details)->scanned;
    int first = scanned_find(scanned, stmt->span.begin), seen = 0;
    bool branches = false;
    for (int i = first;
         i < scanned->lines.count && scanned->lines.items[i].span.begin < stmt->span.end;
         i++, seen++) {
        const LogicalLine *line = &scanned->lines.items[i];
        const char *action = action_of(line);
        branches |= line->span.begin >= stmt->span.begin &&
                    line_starts_with_any(line_keywords(line), "if( do select");
        if (!line_assignment(action) && (line_starts_with_any(action, "return exit cycle") ||
                                         (seen > 0 && line_starts_with_any(action, "goto"))))
            obstacles_add(obstacles, unit, stmt->span, "has a jump that whet cannot analyse");
    }
    return branches ? FLOW_WHOLE : FLOW_PLAIN;
}

static CfgFlow classify(const Unit *unit, const Stmt *stmt, void *obstacles)
{
    if (stmt->kind != STMT_OPAQUE)
        return stmt->kind == STMT_LOOP && stmt->as.loop.mode == RUN_CONCURRENT ? FLOW_WHOLE
                                                                               : FLOW_PLAIN;
    const ScannedFile *scanned = ((const UnitDetails *)unit->details)->scanned;
    const LogicalLine *line = &scanned->lines.items[scanned_find(scanned, stmt->span.begin)];
    const char *text = line_keywords(line);
    if (line->kind == LINE_DIRECTIVE)
        return FLOW_DROP;
    if (line->kind == LINE_PREPROCESSOR ||
        (line->kind == LINE_CONDITIONAL && !scanned->settings.has_openmp))
        return FLOW_IDLE;
    if (stmt_child_count(stmt) && line_starts_with_any(text, "associate( block critical"))
        return FLOW_ONCE;
    if (stmt_child_count(stmt) && line_starts_with_any(text, "if( select"))
        return FLOW_CHOICE;
    return closed_flow(unit, stmt, obstacles);
}

Cfg *obstacles_fortran_graph(const Unit *unit, const Routine *routine, Obstacles *obstacles)
{
    const ScannedFile *scanned = ((const UnitDetails *)unit->details)->scanned;
    const Scope *scope = ((const RoutineDetails *)routine->details)->scope;
    for (int i = MAX(scope->header, 0); i < scope->end; i++) {
        const LogicalLine *line = &scanned->lines.items[i];
        if (line_after(line_keywords(line), "entry"))
            obstacles_add(obstacles, unit, line->span, "is a second ENTRY");
        if (line_after(line_keywords(line), "blockdata"))
            obstacles->reason = "it is a BLOCK DATA, which does not run";
        if (obstacles->has_threads && i >= scope->first_statement && line->kind == LINE_DIRECTIVE &&
            line_after(line->text, "omp") &&
            !line_starts_with_any(line->text, "ompsimd ompendsimd"))
            obstacles_add(obstacles, unit, line->span,
                          "is an OpenMP directive; the routines that it calls are counted");
    }
    if (scope->is_pure)
        obstacles->reason = "it is PURE or ELEMENTAL, so it may not update counters";
    return obstacles->reason ? NULL : cfg_build(unit, routine, classify, obstacles);
}
