/* Runs an engine under the meter and under event profiling, and reads what both saw. */
#include "profile/meter/meter.h"

#include "base/files.h"
#include "profile/events/marks.h"
#include "profile/events/record.h"
#include "profile/events/regions.h"
#include "project/runtime.h"

#include <sys/prctl.h>
#include <unistd.h>

static const EmbeddedFile runtime[] = {
#include "meter_runtime.inc"
};

enum { SAMPLES_A_SECOND = 10000, BUFFER_PAGES = 128 };

static const double shortest_region_ms = 1;

static void add_to_path(Arena *arena, const char *variable, const char *folder,
                        StringList *environment)
{
    const char *others = g_getenv(variable);
    VECTOR_PUSH(arena, environment,
                arena_printf(arena, "%s=%s%s%s", variable, folder, others ? ":" : "",
                             others ? others : ""));
}

static const char *install(Arena *arena, const char *folder, StringList *environment)
{
    environment->capacity = 0;
    add_to_path(arena, "OCTAVE_PATH", folder, environment);
    add_to_path(arena, "MATLABPATH", folder, environment);
    VECTOR_PUSH(arena, environment, arena_printf(arena, "WHET_METER=%s/readings", folder));
    VECTOR_PUSH(arena, environment, "MALLOC_MMAP_THRESHOLD_=32768");
    /* One fault would fill a whole huge page. Children inherit this. */
    prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
    const EmbeddedFile files[] = {{"whet_mark.m", marks_source("octave")}, runtime[0]};
    return runtime_write(arena, files, G_N_ELEMENTS(files), folder);
}

static void read_faults(Arena *arena, const char *folder, Reading *readings, int count)
{
    const char *text = file_read(arena, path_join(arena, folder, "readings"), NULL);
    g_auto(GStrv) words = g_strsplit_set(text ? text : "", " \n", -1);
    for (char **word = words; word[0] && word[1] && word[2]; word += 3) {
        int64_t number = g_ascii_strtoll(word[1], NULL, 10);
        double amount = g_ascii_strtod(word[2], NULL);
        if (number < 0 || number >= count)
            continue;
        readings[number].is_taken = true;
        if (g_str_equal(word[0], "stop"))
            readings[number].filled = amount * (double)sysconf(_SC_PAGESIZE);
        else
            VECTOR_PUSH(arena, &readings[number].steps, amount);
    }
}

/* The copies and computations that have their middle in the mark. */
static Works works_in(Arena *arena, const EventProfile *profile, const Mark *mark)
{
    Works works = {0};
    for (int i = 0; i < profile->regions.count; i++) {
        const Region *region = &profile->regions.items[i];
        double middle = (region->start_ms + region->end_ms) / 2;
        bool copies = g_str_equal(region->kind, "copy");
        bool computes = g_str_equal(region->kind, "scalar") || g_str_equal(region->kind, "vector");
        if (middle > mark->start_ms && middle < mark->end_ms && (copies || computes))
            VECTOR_PUSH(arena, &works, copies ? WORK_COPY : WORK_COMPUTE);
    }
    return works;
}

static void read_regions(Arena *arena, const Recording *recording, Reading *readings, int count)
{
    static const char prefix[] = "whet_meter ";
    EventProfile profile = {.recording = recording};
    regions_find(arena, &profile, NULL, shortest_region_ms);
    for (int i = 0; i < recording->marks.count; i++) {
        const Mark *mark = &recording->marks.items[i];
        int64_t number = g_str_has_prefix(mark->name, prefix)
                             ? g_ascii_strtoll(mark->name + sizeof prefix - 1, NULL, 10)
                             : -1;
        if (number >= 0 && number < count)
            readings[number].regions = works_in(arena, &profile, mark);
    }
}

Metered meter_run(Arena *arena, Sandbox *sandbox, const Snapshot *state, Command command, int count,
                  Diag *diag)
{
    const char *folder = path_join(arena, sandbox_scratch(sandbox), "meter");
    Metered metered = {.problem = install(arena, folder, &command.environment),
                       .readings = ARENA_ARRAY(arena, Reading, count)};
    if (metered.problem)
        return metered;
    RecordOrder order = {.command = command.arguments,
                         .sandbox = sandbox,
                         .state = state,
                         .environment = command.environment,
                         .log = path_join(arena, folder, "log"),
                         .clock = "task-clock",
                         .rate = SAMPLES_A_SECOND,
                         .seconds = command.timeout,
                         .buffer_pages = BUFFER_PAGES};
    Recorded recorded = record_events(arena, &order, &(Diag){0});
    ProcessResult result = recorded.result;
    if (recorded.recording) {
        result.output = file_read(arena, order.log, &result.output_size);
        result.errors = "";
    } else if ((metered.problem = sandbox_enter(arena, sandbox, state))) {
        return metered;
    } else {
        result = process_run(arena, &command);
    }
    if (!process_succeeded(&result))
        return (Metered){.problem = process_describe_failure(arena, &command, &result)};
    read_faults(arena, folder, metered.readings, count);
    metered.has_regions = recorded.recording != NULL;
    if (metered.has_regions)
        read_regions(arena, recorded.recording, metered.readings, count);
    else
        diag_remark(diag, NOWHERE, "only page faults are measured, as whet %s", recorded.problem);
    return metered;
}
