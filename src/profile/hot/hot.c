/* Runs the program under runtime/profile/sampler.c and reads what that wrote. */
#include "profile/hot/hot.h"

#include "base/files.h"
#include "profile/bounds/stalls.h"
#include "profile/hot/stacks.h"
#include "project/compare.h"

#include <string.h>

enum { ENOUGH_SAMPLES = 100, MOST_RUNS = 8 };

/* The kernel's tick allows a few hundred samples a second, so a short program is run again. */
static const double SECONDS_FOR_RERUNS = 1;

static guint record_hash(const void *key)
{
    const StackRecord *record = key;
    guint hash = 0;
    for (int i = 0; i < STACK_DEPTH; i++)
        hash = (hash * 31) + (guint)record->addresses[i];
    return hash;
}

static gboolean record_equal(const void *a, const void *b)
{
    return memcmp(((const StackRecord *)a)->addresses, ((const StackRecord *)b)->addresses,
                  sizeof(uint64_t) * STACK_DEPTH) == 0;
}

static Frames frames_of(Arena *arena, FrameFinder *finder, const StackRecord *record)
{
    Frames frames = {0};
    for (int i = 0; i < STACK_DEPTH && record->addresses[i]; i++) {
        const Frames *found = frames_find(finder, record->addresses[i]);
        for (int j = 0; j < found->count; j++)
            VECTOR_PUSH(arena, &frames, found->items[j]);
    }
    return frames;
}

/* The milliseconds that a thread has spent in the kernel since its last sample, if it had page
 * faults meanwhile. The tick that takes a sample is the one that charges them. */
static double time_in_faults(GHashTable *last_of_thread, const StackRecord *record)
{
    void *thread = GSIZE_TO_POINTER(record->thread);
    const StackRecord *last = g_hash_table_lookup(last_of_thread, thread);
    g_hash_table_insert(last_of_thread, thread, (void *)record);
    return last && record->faults > last->faults &&
                   record->kernel_microseconds > last->kernel_microseconds
               ? (double)(record->kernel_microseconds - last->kernel_microseconds) / 1000
               : 0;
}

/* Adds one process's samples, with their weights as shares. */
static void read_process(Arena *arena, const Sandbox *sandbox, const char *stem,
                         HotProfile *profile)
{
    Arena *work = arena_new();
    size_t size = 0;
    const StackRecord *records =
        (const StackRecord *)file_read(work, arena_printf(work, "%s.stacks", stem), &size);
    Mappings mappings = mappings_read(work, arena_printf(work, "%s.maps", stem), MAPPING_FILE);
    for (int i = 0; i < mappings.count; i++)
        mappings.items[i].path =
            arena_strdup(work, sandbox_locate(work, sandbox, mappings.items[i].path));
    FrameFinder *finder = frames_finder(work, arena, mappings);
    g_autoptr(GHashTable) seen = g_hash_table_new(record_hash, record_equal);
    const int count = (int)(size / sizeof(StackRecord));
    const Stall *stalls = stalls_find(work, &profile->caches, finder, records, count);
    GHashTable *last_of_thread = arena_pointer_table(work);
    for (int i = 0; i < count; i++) {
        int number = GPOINTER_TO_INT(g_hash_table_lookup(seen, &records[i]));
        if (number == 0) {
            Frames frames = frames_of(arena, finder, &records[i]);
            VECTOR_PUSH(arena, &profile->stacks, (HotStack){.frames = frames, .stall = stalls[i]});
            number = profile->stacks.count;
            g_hash_table_insert(seen, (void *)&records[i], GINT_TO_POINTER(number));
        }
        profile->stacks.items[number - 1].share += (double)records[i].weight;
        profile->stacks.items[number - 1].fault_share +=
            time_in_faults(last_of_thread, &records[i]);
        profile->samples++;
    }
    arena_free(work);
}

static void read_samples(Arena *arena, const Sandbox *sandbox, const char *folder,
                         HotProfile *profile)
{
    StringList names = folder_list(arena, folder);
    for (int i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if (g_str_has_suffix(name, ".stacks"))
            read_process(arena, sandbox,
                         arena_printf(arena, "%s/%.*s", folder, (int)strcspn(name, "."), name),
                         profile);
    }
}

static void normalize(HotProfile *profile)
{
    double total = 0;
    for (int i = 0; i < profile->stacks.count; i++)
        total += profile->stacks.items[i].share;
    for (int i = 0; i < profile->stacks.count; i++) {
        HotStack *stack = &profile->stacks.items[i];
        stack->fault_share = MIN(stack->fault_share, stack->share) / total;
        stack->share /= total;
    }
}

static void sample_run(Arena *arena, Project *project, HotProfile *profile)
{
    const char *folder = path_join(arena, project_scratch(project), "samples");
    StringList environment = {0};
    profile->error = stacks_request(arena, project, folder, &environment);
    if (profile->error)
        return;
    const Build *original = project_original(project);
    Outcome outcome = project_run(arena, project, original, &environment, 0);
    profile->error = project_describe_failure(arena, project, original, &outcome);
    profile->seconds = outcome.process.seconds;
    profile->usage = outcome.process.usage;
    if (!profile->error) {
        reference_learn(project_reference(project), &outcome);
        read_samples(arena, project_sandbox(project), folder, profile);
    }
    folder_remove(folder);
}

HotProfile hot_profile(Arena *arena, Project *project)
{
    HotProfile profile = {.caches = machine_caches()};
    double spent = 0;
    for (int run = 0; run < MOST_RUNS; run++) {
        sample_run(arena, project, &profile);
        spent += profile.seconds;
        if (profile.error || profile.samples == 0 || profile.samples >= ENOUGH_SAMPLES ||
            spent + profile.seconds > SECONDS_FOR_RERUNS)
            break;
    }
    normalize(&profile);
    return profile;
}
