/* gcov counts lines. A loop's line runs once for each iteration and once more for each start, and
 * its body's first statement once for each iteration; the two counts give the mean. */
#include "profile/trips/trips.h"

#include "base/files.h"
#include "base/json.h"

#include <string.h>

typedef struct {
    Arena *arena;
    double *counts; /* by line; negative for one without code */
    int lines;
    SizeFacts *facts;
} Coverage;

static bool read_counts(Coverage *coverage, const char *report, const char *path)
{
    json_t *root = json_loads(report, JSON_DISABLE_EOF_CHECK, NULL), *file, *line;
    bool is_found = false;
    size_t i, k;
    json_array_foreach(json_object_get(root, "files"), i, file)
    {
        const char *name = json_string_value(json_object_get(file, "file"));
        if (!name || strcmp(path_name(name), path_name(path)) != 0)
            continue;
        is_found = true;
        json_array_foreach(json_object_get(file, "lines"), k, line)
        {
            json_int_t number = json_integer_value(json_object_get(line, "line_number"));
            if (number > 0 && number <= coverage->lines)
                coverage->counts[number] = MAX(coverage->counts[number], 0) +
                                           json_number_value(json_object_get(line, "count"));
        }
    }
    json_decref(root);
    return is_found;
}

static double times_started(const Coverage *coverage, const Stmt *stmt);

/* Negative if it is not known. */
static double iterations(const Coverage *coverage, const Stmt *loop)
{
    const Stmt *body = loop->kind == STMT_LOOP ? loop->as.loop.body : loop->as.repeat.body;
    StmtList items = stmt_items(coverage->arena, body);
    if (items.count == 0 || span_line(items.items[0]->span) <= span_line(loop->span))
        return -1;
    return times_started(coverage, body);
}

static double times_started(const Coverage *coverage, const Stmt *stmt)
{
    if (stmt->kind == STMT_BLOCK) {
        for (int i = 0; i < stmt->as.block.items.count; i++) {
            const Stmt *item = stmt->as.block.items.items[i];
            double times = times_started(coverage, item);
            if (times >= 0 || stmt_is_loop(item))
                return times;
        }
        return -1;
    }
    double times = coverage->counts[MIN(span_line(stmt->span), coverage->lines)];
    if (!stmt_is_loop(stmt))
        return times;
    double inside = iterations(coverage, stmt);
    return times < 0 || inside < 0 ? -1 : times - inside;
}

static bool add_loop(const Stmt *stmt, void *context)
{
    const Coverage *coverage = context;
    double starts = stmt_is_loop(stmt) ? times_started(coverage, stmt) : 0;
    if (starts > 0)
        VECTOR_PUSH(coverage->arena, &coverage->facts->trips,
                    (LoopTrips){span_line(stmt->span), iterations(coverage, stmt) / starts});
    return true;
}

const char *trips_profile(Arena *arena, Project *project, const Unit *unit, SizeFacts *facts)
{
    Version version = {0};
    VECTOR_PUSH(arena, &version.flags, "--coverage");
    VECTOR_PUSH(arena, &version.flags, "-O0");
    const Build *build = project_build(arena, project, &version);
    if (build->error)
        return build->error;
    Outcome outcome = project_run(arena, project, build, NULL, 0);
    const char *problem = project_describe_failure(arena, project, build, &outcome);
    if (problem)
        return problem;

    Command gcov = process_command(arena, "gcov", "--json-format", "--stdout", "0.gcda", NULL);
    gcov.directory = build->directory;
    ProcessResult result = process_run(arena, &gcov);
    if (!process_succeeded(&result))
        return process_describe_failure(arena, &gcov, &result);
    int lines = source_line(unit->source, unit->source->size);
    Coverage coverage = {arena, ARENA_ARRAY(arena, double, lines + 1), lines, facts};
    for (int line = 0; line <= lines; line++)
        coverage.counts[line] = -1;
    if (!read_counts(&coverage, result.output, unit->source->path))
        return "gcov has no counts for this file; --profile needs gcc, g++ or gfortran";
    for (int i = 0; i < unit->routines.count; i++)
        stmt_walk(unit->routines.items[i].body, add_loop, &coverage);
    return NULL;
}
