/* Has trips_count take every routine for a nest, where its loops' bounds can be evaluated twice. */
#include "job/mean_trips.h"

#include "effects/effects.h"
#include "job/trips.h"
#include "job/units.h"

typedef struct {
    const Unit *unit;
    bool are_pure;
    GHashTable *cut_short; /* the set of their lines */
} Bounds;

static bool check_bounds(const Stmt *stmt, void *context)
{
    Bounds *bounds = context;
    for (int i = 0; stmt->kind == STMT_LOOP && i < stmt_expr_count(stmt); i++)
        bounds->are_pure &= effects_expr_is_pure(bounds->unit, stmt_expr(stmt, i));
    /* A loop that is cut short runs fewer times than its bounds say. */
    if (stmt->kind == STMT_LOOP) {
        const Effects body = effects_of_stmt(bounds->unit, stmt->as.loop.body);
        if (body.jump || symbol_list_has(&body.writes, stmt->as.loop.counter))
            g_hash_table_add(bounds->cut_short, GINT_TO_POINTER(span_line(stmt->span)));
    }
    return true;
}

static void add_routine(Arena *arena, Survey *survey, Unit *unit, Routine *routine,
                        GHashTable *cut_short)
{
    Bounds bounds = {unit, true, cut_short};
    stmt_walk(routine->body, check_bounds, &bounds);
    if (!bounds.are_pure || stmt_loop_depth(routine->body) == 0)
        return;
    Site site = site_of_routine(unit, routine);
    Nest nest = {
        .routine = routine, .span = routine->span, .handle = unit_mark(&site).stmt->handle};
    VECTOR_PUSH(arena, &survey->nests, (HotNest){.unit = unit, .nest = nest});
}

bool mean_trips_measure(Arena *arena, Project *project, SizeFacts *facts, Diag *diag)
{
    Survey survey = {0};
    Unit *unit = units_read(arena, project, &survey.units, &project_files(project)->items[0], diag);
    if (!unit)
        return false;
    GHashTable *cut_short = arena_pointer_table(arena);
    for (int i = 0; i < unit->routines.count; i++)
        add_routine(arena, &survey, unit, &unit->routines.items[i], cut_short);
    const char *problem = trips_count(arena, project, &survey);
    if (problem) {
        diag_error(diag, NOWHERE, "%s", problem);
        return false;
    }
    for (int i = 0; i < survey.nests.count; i++)
        for (int k = 0; k < survey.nests.items[i].loops.count; k++) {
            const LoopTrips *loop = &survey.nests.items[i].loops.items[k];
            if (loop->entries > 0 && !g_hash_table_contains(cut_short, GINT_TO_POINTER(loop->line)))
                VECTOR_PUSH(
                    arena, &facts->trips,
                    (MeanTrips){loop->line, (double)loop->iterations / (double)loop->entries});
        }
    return true;
}
