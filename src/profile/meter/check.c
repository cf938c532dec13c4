/* Holds predicted chains against a run. Before each statement its value is evaluated once more
 * under the meter, and then each step of its chain, to learn that step's size. */
#include "profile/meter/meter.h"

#include "analysis/script/changes.h"
#include "base/files.h"
#include "pass/matlab/support/code.h"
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

static void add_meter(Unit *unit, Routine *routine, const Explained *explained, int number)
{
    Arena *arena = unit->arena;
    StmtList reports = {0};
    VECTOR_PUSH(arena, &reports, report(arena, "stop", number, explained->value));
    for (int i = 0; i < explained->chain.steps.count; i++)
        VECTOR_PUSH(arena, &reports,
                    report(arena, "expect", number, explained->chain.steps.items[i]->value));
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

bool meter_check(Arena *arena, const char *engine, const Unit *unit, Explanation *explanation,
                 Diag *diag)
{
    ProjectSpec spec = {.compiler = engine};
    VECTOR_PUSH(arena, &spec.files, unit->source->path);
    Project *project = project_open(arena, &spec, diag);
    if (!project)
        return false;
    Version version = {0};
    StringList environment = {0};
    VECTOR_PUSH(arena, &version.files,
                (FileText){project_files(project)->items[0].path,
                           metered_text(arena, unit, explanation), 0});
    const char *folder = path_join(arena, project_scratch(project), "meter");
    const char *problem = meter_open(arena, folder, &environment);
    if (!problem) {
        const Build *build = project_build(arena, project, &version);
        Outcome outcome = project_run(arena, project, build, &environment, 0);
        problem = project_describe_failure(arena, project, build, &outcome);
    }
    if (problem) {
        diag_error(diag, NOWHERE, "%s", problem);
        return false;
    }
    const Reading *readings = meter_read(arena, folder, explanation->count);
    for (int i = 0; i < explanation->count; i++) {
        Explained *explained = &explanation->items[i];
        explained->predicted_bytes = readings[i].expected;
        explained->measured_bytes = readings[i].measured;
        explained->is_measured = readings[i].is_taken && readings[i].expected >= least_bytes;
    }
    return true;
}
