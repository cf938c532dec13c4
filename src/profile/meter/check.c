/* Compares predicted chains with a run. Before each statement its value is evaluated once more
 * under the meter, and then each step of its chain, to learn that step's size. */
#include "profile/meter/meter.h"

#include "base/files.h"
#include "matlab/analysis/changes.h"
#include "matlab/rewrite/code.h"
#include "project/project.h"

/* Smaller arrays come from memory that has been touched before. */
static const double least_bytes = 256 << 10;

static const Stmt *report(Arena *arena, const char *action, int number, const Expr *value)
{
    Stmt *stmt = build_stmt(arena, STMT_EVALUATE);
    stmt->as.evaluate = code_call(
        arena, "whet_meter", EXPRS(code_quote(arena, action), build_integer(arena, number), value));
    return stmt;
}

static bool can_repeat(const Unit *unit, const Explained *explained)
{
    Changes changes = changes_of_expr(unit, explained->value);
    for (int i = 0; i < explained->chain.steps.count; i++)
        if (code_has_loose_end(explained->chain.steps.items[i]->value))
            return false;
    return !changes.call && changes.written.count == 0;
}

/* A row of a matrix has no brackets of its own. In a cell it takes as many bytes. */
static const Expr *value_of(Arena *arena, const Step *step)
{
    return form_of(step->value) == FORM_ROW ? code_form(arena, FORM_CELL, EXPRS(step->value))
                                            : step->value;
}

static void add_meter(Unit *unit, Routine *routine, const Explained *explained, int number)
{
    Arena *arena = unit->arena;
    StmtList reports = {0};
    VECTOR_PUSH(arena, &reports, report(arena, "stop", number, explained->value));
    for (int i = 0; i < explained->chain.steps.count; i++)
        VECTOR_PUSH(
            arena, &reports,
            report(arena, "expect", number, value_of(arena, explained->chain.steps.items[i])));
    const Expr *is_first = code_call(
        arena, "whet_meter", EXPRS(code_quote(arena, "start"), build_integer(arena, number)));
    const Stmt *both[] = {
        build_if(arena, is_first, build_sequence(arena, reports.items, reports.count), NULL),
        explained->stmt};
    Site body = site_of_routine(unit, routine), site = site_find(&body, explained->stmt);
    unit_replace(&site, build_sequence(arena, both, 2));
}

static const char *metered_text(Arena *arena, const Unit *unit, const Explanation *explanation)
{
    Unit *fork = unit_fork(arena, unit);
    for (int i = 0; i < explanation->count; i++) {
        const Explained *explained = &explanation->items[i];
        if (can_repeat(fork, explained))
            add_meter(fork, &fork->routines.items[explained->routine - unit->routines.items],
                      explained, i);
    }
    return language_print(arena, fork)->str;
}

bool meter_check(Arena *arena, MeterEngine engine, const Unit *unit, Explanation *explanation,
                 Diag *diag)
{
    ProjectSpec spec = {.compiler = engine.program, .is_unconfined = engine.is_unconfined};
    VECTOR_PUSH(arena, &spec.files, unit->source->path);
    Project *project = project_open(arena, &spec, diag);
    if (!project)
        return false;
    Version version = {0};
    VECTOR_PUSH(arena, &version.files,
                (FileText){project_files(project)->items[0].path,
                           metered_text(arena, unit, explanation), 0});
    const Build *build = project_build(arena, project, &version);
    const Metered metered = build->error ? (Metered){.problem = build->error}
                                         : meter_run(arena, project_sandbox(project), build->state,
                                                     build->command, explanation->count, diag);
    if (metered.problem) {
        diag_error(diag, NOWHERE, "%s", metered.problem);
        return false;
    }
    for (int i = 0; i < explanation->count; i++) {
        Explained *explained = &explanation->items[i];
        const Reading *reading = &metered.readings[i];
        explained->step_bytes = reading->steps;
        explained->measured_bytes = reading->filled;
        explained->regions = reading->regions;
        explained->is_measured = reading->is_taken &&
                                 reading->steps.count == explained->chain.steps.count &&
                                 explain_predicted_bytes(explained) >= least_bytes;
    }
    return true;
}
