/* The work of a nest's heaviest saved call, and the benchmark runtime/replay/roofs.c. */
#include "tune/replay/roofline.h"

#include "model/estimate/estimate.h"
#include "project/runtime.h"
#include "tune/replay/saved_sizes.h"

#include <math.h>

/* Data of sizes this close gets one roof, and more than the largest is as slow to read. */
enum { LIKE_SIZES = 8, LARGEST_READ = 256 << 20, BENCHMARK_SECONDS = 20 };

static const EmbeddedFile benchmark[] = {
#include "replay_roofs.inc"
};

static double saved_bytes(const char *path)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    const size_t size = file ? g_mapped_file_get_length(file) : 0;
    if (size < sizeof(SampleHeader))
        return 0;
    const SampleHeader *header = (const void *)g_mapped_file_get_contents(file);
    return (double)size - sizeof *header - ((double)header->slot_count * sizeof(Slot)) -
           (((double)header->range_count + (double)header->region_count) * sizeof(Range));
}

static Counts count_work(const Subject *subject)
{
    Sizes sizes = saved_sizes(subject);
    const Counts counts = estimate_counts(&subject->site, &sizes);
    for (int i = 0; i < sizes.used.count; i++)
        if (sizes.used.items[i].origin != SIZE_GIVEN)
            return (Counts){0};
    return counts;
}

/* A bundle's own times are another machine's. Saved ranges include what a strided nest skips. */
static NestWork work_of(const Tuner *tuner, const Subject *subject)
{
    const Baseline *full = &subject->replay.baselines[0];
    if (subject->replay.sample_count == 0 || !subject->replay.slots ||
        (tuner->options->captured && !full->is_ready))
        return (NestWork){0};
    const Counts counts = count_work(subject);
    const NestWork work = {
        .operations = counts.operations,
        .bytes =
            fmin(saved_bytes(subject->replay.samples->input), counts.accesses * sizeof(double)),
        .seconds = full->is_ready ? full->seconds[0] : subject->replay.samples->seconds};
    return work.operations > 0 && work.bytes > 0 && work.seconds > 0 ? work : (NestWork){0};
}

static Roofs measure_roofs(const Tuner *tuner, Roofs roofs)
{
    Arena *arena = tuner->arena;
    const Runtime runtime = {benchmark,
                             G_N_ELEMENTS(benchmark),
                             RUNTIME_PROGRAM,
                             {"-O2", "-march=native", "-ffp-contract=fast"}};
    Command command = {.directory = tuner->folder, .timeout = BENCHMARK_SECONDS};
    if (runtime_build(arena, &runtime, tuner->folder, &command.arguments))
        return (Roofs){0};
    for (int i = 0; i < roofs.count; i++)
        VECTOR_PUSH(arena, &command.arguments, arena_printf(arena, "%.0f", roofs.reads[i].bytes));
    ProcessResult result = process_run(arena, &command);
    if (!process_succeeded(&result))
        return (Roofs){0};
    char *rest = NULL;
    roofs.operations = g_ascii_strtod(result.output, &rest);
    for (int i = 0; i < roofs.count; i++)
        roofs.reads[i].rate = g_ascii_strtod(rest, &rest);
    return roofs;
}

Roofs roofline_measure(const Tuner *tuner, const SubjectList *subjects)
{
    double least = LARGEST_READ, most = 0;
    for (int i = 0; i < subjects->count; i++) {
        const NestWork work = subjects->items[i]->result->work = work_of(tuner, subjects->items[i]);
        least = work.bytes > 0 ? fmin(least, work.bytes) : least;
        most = fmin(fmax(most, work.bytes), LARGEST_READ);
    }
    const Roofs wanted = {.reads = {{.bytes = most}, {.bytes = least}},
                          .count = most > LIKE_SIZES * least ? 2 : 1};
    return most > 0 ? measure_roofs(tuner, wanted) : (Roofs){0};
}
