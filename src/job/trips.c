/* Before each loop, a call hands its bounds to runtime/profile/trips.c. In a nest that the model
 * describes they have no effects and do not change while the loop runs, so iterations need no
 * counting one by one. */
#include "job/trips.h"

#include "base/files.h"
#include "il/build.h"
#include "job/values.h"
#include "probe/probe.h"
#include "project/interpreted.h"
#include "project/runtime.h"

static const EmbeddedFile counting[] = {
#include "job_trips.inc"
};

typedef struct {
    Arena *arena;
    HotNest *hot;
    int words; /* of the shared file, for all nests so far */
} Counter;

static const Stmt *report_bounds(const Unit *unit, int number, const Loop *loop)
{
    Arena *arena = unit->arena;
    bool is_inclusive = loop->compare == OP_NONE || loop->compare == OP_LESS_EQUAL ||
                        loop->compare == OP_GREATER_EQUAL;
    const Expr *distance = build_difference(arena, build_convert(arena, &type_long, loop->limit),
                                            build_convert(arena, &type_long, loop->first));
    return probe_statement(
        unit, "whet_trips",
        (ProbeArguments){{build_integer(arena, number), build_integer(arena, is_inclusive),
                          distance, loop->step}});
}

/* Returns the site as it is afterwards. Nothing may come between a directive and its loop. */
static Site instrument(Counter *counter, Site site, int depth)
{
    Arena *arena = counter->arena;
    bool is_loop = site.stmt->kind == STMT_LOOP;
    const Stmt *call = NULL;
    if (is_loop && !site.stmt->is_directed) {
        const Loop *loop = &site.stmt->as.loop;
        call = report_bounds(site.unit, counter->words, loop);
        counter->words += 2;
        VECTOR_PUSH(arena, &counter->hot->loops,
                    (LoopTrips){span_line(site.stmt->span), depth, loop->counter->name, 0, 0});
    }
    for (int i = 0; i < stmt_child_count(site.stmt); i++) {
        Site child = instrument(counter, site_child(&site, i), depth + is_loop);
        site = site_above(&child, 1);
    }
    return call ? probe_surround(&site, call, NULL) : site;
}

static void instrument_nest(Counter *counter, const Site *site)
{
    Arena *arena = counter->arena;
    const SymbolList variables =
        site->stmt->is_directed ? (SymbolList){0} : values_of_interest(site);
    const Site counted = instrument(counter, *site, 0);
    StmtList probes = {0};
    for (int i = 0; i < variables.count; i++) {
        VECTOR_PUSH(arena, &counter->hot->values, (CommonValue){.variable = variables.items[i]});
        VECTOR_PUSH(arena, &probes, values_probe(site->unit, variables.items[i], counter->words));
        counter->words += VALUE_WORDS;
    }
    if (probes.count > 0)
        probe_surround(&counted, build_sequence(arena, probes.items, probes.count), NULL);
}

static Version instrument_all(Counter *counter, const Survey *survey)
{
    Arena *arena = counter->arena;
    Version version = {0};
    GHashTable *forks = arena_pointer_table(arena);
    for (int i = 0; i < survey->nests.count; i++) {
        HotNest *hot = counter->hot = &survey->nests.items[i];
        if (hot->nest.refusal || !probe_can_link(hot->unit))
            continue;
        if (!g_hash_table_contains(forks, hot->unit))
            g_hash_table_insert(forks, hot->unit, unit_fork(arena, hot->unit));
        Unit *fork = g_hash_table_lookup(forks, hot->unit);
        const Site site = unit_find_handle(fork, hot->nest.handle);
        instrument_nest(counter, &site);
        probe_install(
            arena, &version, fork->source->path, fork,
            PROBE_C_LINKAGE(
                "void whet_trips(long, long, long, long), whet_value(long, long, long);"));
    }
    return version;
}

static const char *run_counting(Arena *arena, Project *project, Version *version, const char *file)
{
    const Runtime runtime = {.files = counting, .count = 1, .kind = RUNTIME_OBJECT};
    const char *problem =
        runtime_build(arena, &runtime, project_scratch(project), &version->link_objects);
    if (problem)
        return problem;
    const Build *build = project_build_probed(arena, project, version);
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
    if (counter.words == 0)
        return NULL;
    size_t size = sizeof(int64_t) * (size_t)counter.words;
    const char *file = path_join(arena, project_scratch(project), "trips");
    const char *problem = file_write(arena, file, arena_alloc(arena, size), (gssize)size);
    if (!problem)
        problem = run_counting(arena, project, &version, file);
    const int64_t *counts = problem ? NULL : (const int64_t *)file_read(arena, file, NULL);
    for (int i = 0; i < survey->nests.count; i++) {
        HotNest *hot = &survey->nests.items[i];
        if (!counts)
            hot->loops.count = hot->values.count = 0;
        for (int j = 0; j < hot->loops.count; j++) {
            hot->loops.items[j].entries = *counts++;
            hot->loops.items[j].iterations = *counts++;
        }
        for (int j = 0; j < hot->values.count; j++, counts += VALUE_WORDS)
            values_read(counts, &hot->values.items[j]);
    }
    return problem;
}
