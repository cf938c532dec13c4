/* Sampling by perf_event_open. Where that is not allowed, runtime/profile/sampler.c serves, whose
 * timer is no faster than the kernel's tick. */
#include "profile/fdo/samples.h"

#include "base/files.h"
#include "profile/events/counters.h"
#include "profile/events/ring.h"
#include "profile/hot/stacks.h"

#include <string.h>

enum { BUFFER_PAGES = 128, DRAIN_MICROSECONDS = 30000, EVENTS_PER_NANOSECOND = 2 };

struct Sampler {
    Arena *arena;
    const Sandbox *sandbox;
    GHashTable *places; /* where each mapped file can be read */
    double period;
    Counters *counters;
    GArray *records;
    GThread *drainer;
    gint has_stopped;
    const char *folder, *why_few; /* for the slow sampler */
};

static void *drain(void *object)
{
    Sampler *sampler = object;
    while (!g_atomic_int_get(&sampler->has_stopped)) {
        g_usleep(DRAIN_MICROSECONDS);
        counters_drain(sampler->counters, sampler->records);
    }
    return NULL;
}

/* The counters are whet's own, and stay off until a child calls exec. Returns an errno value. */
static int watch_children(Sampler *sampler, Event event, int frequency)
{
    uint64_t period = (uint64_t)sampler->period;
    Group group = {.events = {arena_copy(sampler->arena, &event, sizeof event), 1, 0},
                   .period = event_is_time(&event) ? period : (EVENTS_PER_NANOSECOND * period) + 1,
                   .rate = frequency,
                   .pages = BUFFER_PAGES,
                   .samples_each = true};
    sampler->counters = counters_new(sampler->arena, &group);
    return counters_watch(sampler->counters, 0, true);
}

Sampler *sampler_start(Arena *arena, Project *project, const char *event, int frequency,
                       StringList *environment, const char **problem)
{
    Sampler *sampler = ARENA_NEW(arena, Sampler);
    *sampler = (Sampler){.arena = arena,
                         .sandbox = project_sandbox(project),
                         .places = arena_string_table(arena),
                         .period = 1e9 / frequency};
    Event found;
    if ((*problem = catalog_find(arena, event ? event : "cpu-clock", &found)))
        return NULL;
    int error = watch_children(sampler, found, frequency);
    if (!error) {
        sampler->records = g_array_new(FALSE, FALSE, sizeof(RingRecord));
        sampler->drainer = g_thread_new("drainer", drain, sampler);
        return sampler;
    }
    sampler->why_few = counters_explain(arena, error);
    sampler->folder = path_join(arena, project_scratch(project), "fdo-samples");
    *problem = event ? arena_printf(arena, "cannot count %s: %s", event, sampler->why_few)
                     : stacks_request(arena, project, sampler->folder, environment);
    return *problem ? NULL : sampler;
}

/* Where a mapped file can be read, if the build made it; else NULL. */
static const char *own_file(const Sampler *sampler, const char *mapped)
{
    const char *path = g_hash_table_lookup(sampler->places, mapped);
    if (!path) {
        mapped = arena_strdup(sampler->arena, mapped);
        path = sandbox_locate(sampler->arena, sampler->sandbox, mapped);
        g_hash_table_insert(sampler->places, (void *)mapped, (void *)path);
    }
    return path_inside(sandbox_scratch(sampler->sandbox), path) ? path : NULL;
}

static void add_sample(Arena *arena, const Sampler *sampler, const Mappings *mappings,
                       uint64_t address, int weight, Samples *samples)
{
    const MapRecord *map = mappings_find(mappings, address);
    const char *path = map ? own_file(sampler, map->path) : NULL;
    if (!path)
        return;
    int at = 0;
    while (at < samples->files.count && strcmp(samples->files.items[at].path, path) != 0)
        at++;
    if (at == samples->files.count)
        VECTOR_PUSH(arena, &samples->files, (SampledFile){.path = arena_strdup(arena, path)});
    VECTOR_PUSH(arena, &samples->files.items[at].samples,
                (CodeSample){address - map->start + map->offset, weight});
    samples->count++;
}

static int by_time(const void *left, const void *right)
{
    uint64_t a = ((const RingRecord *)left)->time, b = ((const RingRecord *)right)->time;
    return (a > b) - (a < b);
}

static Mappings *mappings_of(Arena *arena, GHashTable *processes, uint32_t pid)
{
    if (!g_hash_table_contains(processes, GUINT_TO_POINTER(pid)))
        g_hash_table_insert(processes, GUINT_TO_POINTER(pid), ARENA_NEW(arena, Mappings));
    return g_hash_table_lookup(processes, GUINT_TO_POINTER(pid));
}

static void read_records(Arena *arena, Sampler *sampler, int weight, Samples *samples)
{
    GHashTable *processes = arena_pointer_table(sampler->arena);
    g_array_sort(sampler->records, by_time);
    for (guint i = 0; i < sampler->records->len; i++) {
        const RingRecord *record = &g_array_index(sampler->records, RingRecord, i);
        Mappings *mappings = mappings_of(sampler->arena, processes, record->pid);
        if (record->kind == RECORD_MAP) {
            arena_defer(sampler->arena, record->map.path, g_free);
            VECTOR_PUSH(sampler->arena, mappings, record->map);
        } else if (record->kind == RECORD_FORK && record->parent != record->pid) {
            *mappings = *mappings_of(sampler->arena, processes, record->parent);
            mappings->capacity = 0;
        } else if (record->kind == RECORD_SAMPLE) {
            add_sample(arena, sampler, mappings, record->sample.address, weight, samples);
        }
    }
}

static void read_stacks(Arena *arena, Sampler *sampler, int weight, Samples *samples)
{
    Arena *work = sampler->arena;
    StringList names = folder_list(work, sampler->folder);
    double milliseconds = 0, count = 0;
    for (int i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if (!g_str_has_suffix(name, ".maps"))
            continue;
        size_t size = 0;
        Mappings mappings =
            mappings_read(work, path_join(work, sampler->folder, name), MAPPING_FILE);
        const StackRecord *stacks = (const StackRecord *)file_read(
            work,
            arena_printf(work, "%s/%.*s.stacks", sampler->folder, (int)strcspn(name, "."), name),
            &size);
        for (size_t at = 0; at < size / sizeof *stacks; at++, count++) {
            milliseconds += (double)stacks[at].weight;
            add_sample(arena, sampler, &mappings, stacks[at].addresses[0], weight, samples);
        }
    }
    sampler->period = 1e6 * (milliseconds + 1) / (count + 1);
    folder_remove(sampler->folder);
}

void sampler_stop(Arena *arena, Sampler *sampler, int weight, Samples *samples)
{
    if (sampler->drainer) {
        g_atomic_int_set(&sampler->has_stopped, 1);
        g_thread_join(sampler->drainer);
        counters_drain(sampler->counters, sampler->records);
        read_records(arena, sampler, weight, samples);
        g_array_unref(sampler->records);
    } else {
        read_stacks(arena, sampler, weight, samples);
        samples->why_few = arena_strdup(arena, sampler->why_few);
    }
    samples->period = sampler->period;
}
