/* Before each loop, a call hands its bounds to runtime/profile/trips.c. In a nest that the model
 * describes they have no effects and do not change while the loop runs, so iterations need no
 * counting one by one. */
#include "job/trips.h"

#include "base/files.h"
#include "il/build.h"
#include "project/interpreted.h"
#include "tune/replay/dialect.h"

static const EmbeddedFile runtime[] = {
#include "job_trips.inc"
};

typedef struct {
    Arena *arena;
    HotNest *hot;
    const Dialect *dialect;
    int loops; /* in all nests so far */
} Counter;

static const Stmt *report_bounds(const Counter *counter, const Loop *loop)
{
    Arena *arena = counter->arena;
    bool is_inclusive = loop->compare == OP_NONE || loop->compare == OP_LESS_EQUAL ||
                        loop->compare == OP_GREATER_EQUAL;
    const Expr *arguments[] = {
        build_integer(arena, counter->loops),
        build_integer(arena, is_inclusive),
        build_difference(arena, build_convert(arena, &type_long, loop->limit),
                         build_convert(arena, &type_long, loop->first)),
        loop->step,
    };
    for (size_t i = 0; i < G_N_ELEMENTS(arguments); i++)
        arguments[i] = counter->dialect->argument(arena, arguments[i]);
    Stmt *call = build_stmt(arena, STMT_EVALUATE);
    call->as.evaluate =
        dialect_call(arena, "whet_trips", &type_void, arguments, G_N_ELEMENTS(arguments));
    return call;
}

/* Returns the site as it is afterwards. Nothing may come between a directive and its loop. */
static Site instrument(Counter *counter, Site site, int depth)
{
    Arena *arena = counter->arena;
    bool is_loop = site.stmt->kind == STMT_LOOP;
    const Stmt *call = NULL;
    if (is_loop && !site.stmt->is_directed) {
        const Loop *loop = &site.stmt->as.loop;
        call = report_bounds(counter, loop);
        counter->loops++;
        VECTOR_PUSH(arena, &counter->hot->loops,
                    (LoopTrips){span_line(site.stmt->span), depth, loop->counter->name, 0, 0});
    }
    for (int i = 0; i < stmt_child_count(site.stmt); i++) {
        Site child = instrument(counter, site_child(&site, i), depth + is_loop);
        site = site_above(&child, 1);
    }
    const Stmt *items[] = {call, site.stmt};
    return call ? unit_replace(&site, build_sequence(arena, items, 2)) : site;
}

static Version instrument_all(Counter *counter, const Survey *survey)
{
    Arena *arena = counter->arena;
    Version version = {0};
    GHashTable *forks = arena_pointer_table(arena);
    for (int i = 0; i < survey->nests.count; i++) {
        HotNest *hot = counter->hot = &survey->nests.items[i];
        counter->dialect = dialect_of(hot->unit);
        if (hot->nest.refusal || !counter->dialect)
            continue;
        if (!g_hash_table_contains(forks, hot->unit))
            g_hash_table_insert(forks, hot->unit, unit_fork(arena, hot->unit));
        Unit *fork = g_hash_table_lookup(forks, hot->unit);
        instrument(counter, unit_find_handle(fork, hot->nest.handle), 0);
    }
    GHashTableIter next;
    g_hash_table_iter_init(&next, forks);
    for (void *value; g_hash_table_iter_next(&next, NULL, &value);) {
        const Unit *fork = value;
        const char *text = dialect_of(fork)->declare_hooks(arena, language_print(arena, fork)->str);
        VECTOR_PUSH(arena, &version.files, (FileText){.path = fork->source->path, .text = text});
    }
    return version;
}

static const char *compile_runtime(Arena *arena, const char *folder, Version *version)
{
    const char *source = path_join(arena, folder, runtime->name);
    const char *object = path_join(arena, folder, "trips.o");
    const char *problem = file_write(arena, source, runtime->text, -1);
    if (problem)
        return problem;
    Command command =
        process_command(arena, "cc", "-O1", "-fPIC", "-c", source, "-o", object, NULL);
    ProcessResult result = process_run(arena, &command);
    VECTOR_PUSH(arena, &version->link_objects, object);
    return process_succeeded(&result) ? NULL : process_describe_failure(arena, &command, &result);
}

static const char *run_counting(Arena *arena, Project *project, Version *version, const char *file)
{
    const char *problem = compile_runtime(arena, project_scratch(project), version);
    if (problem)
        return problem;
    const Build *build = project_build(arena, project, version);
    if (build->error)
        return build->error;
    StringList environment = {0};
    VECTOR_PUSH(arena, &environment, arena_printf(arena, "WHET_TRIPS=%s", file));
    Outcome outcome = project_run(arena, project, build, &environment, 0);
    return process_succeeded(&outcome.process)
               ? NULL
               : process_describe_failure(arena, &build->command, &outcome.process);
}

const char *trips_count(Arena *arena, Project *project, Survey *survey)
{
    if (interpreted_is(project_spec(project)))
        return NULL;
    Counter counter = {.arena = arena};
    Version version = instrument_all(&counter, survey);
    if (counter.loops == 0)
        return NULL;
    size_t size = 2 * sizeof(int64_t) * (size_t)counter.loops;
    const char *file = path_join(arena, project_scratch(project), "trips");
    const char *problem = file_write(arena, file, arena_alloc(arena, size), (gssize)size);
    if (!problem)
        problem = run_counting(arena, project, &version, file);
    const int64_t *counts = problem ? NULL : (const int64_t *)file_read(arena, file, NULL);
    for (int i = 0; i < survey->nests.count; i++) {
        HotNest *hot = &survey->nests.items[i];
        if (!counts)
            hot->loops.count = 0;
        for (int j = 0; j < hot->loops.count; j++) {
            hot->loops.items[j].entries = *counts++;
            hot->loops.items[j].iterations = *counts++;
        }
    }
    return problem;
}
