/* The work of a nest's heaviest saved call, and the benchmark runtime/replay/peaks.c. */
#include "tune/replay/roofline.h"

#include "model/estimate/estimate.h"
#include "project/runtime.h"
#include "tune/replay/saved_sizes.h"

#include <math.h>

/* Data of sizes this close gets one bandwidth, and more than the largest is as slow to read. */
enum { LIKE_SIZES = 8, LARGEST_READ = 256 << 20, BENCHMARK_SECONDS = 20 };

static const EmbeddedFile benchmark[] = {
#include "replay_peaks.inc"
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

static Counts count_work(const TuneTarget *target)
{
    Sizes sizes = saved_sizes(target);
    const Counts counts = estimate_counts(&target->site, &sizes);
    for (int i = 0; i < sizes.used.count; i++)
        if (sizes.used.items[i].origin != SIZE_GIVEN)
            return (Counts){0};
    return counts;
}

/* A bundle's own times are another machine's. Saved ranges include what a strided nest skips. */
static NestWork work_of(const Tuner *tuner, const TuneTarget *target)
{
    const Baseline *full = &target->replay.baselines[0];
    if (target->replay.sample_count == 0 || !target->replay.slots ||
        (tuner->options->captured && !full->is_ready))
        return (NestWork){0};
    const Counts counts = count_work(target);
    const NestWork work = {
        .operations = counts.operations,
        .bytes = fmin(saved_bytes(target->replay.samples->input), counts.accesses * sizeof(double)),
        .seconds = full->is_ready ? full->seconds[0] : target->replay.samples->seconds};
    return work.operations > 0 && work.bytes > 0 && work.seconds > 0 ? work : (NestWork){0};
}

MachinePeaks roofline_peaks(Arena *arena, const char *folder, double least, double most)
{
    most = fmin(most, LARGEST_READ);
    MachinePeaks peaks = {.reads = {{.bytes = most}, {.bytes = least}},
                          .count = most > LIKE_SIZES * least ? 2 : 1};
    const Runtime runtime = {benchmark,
                             G_N_ELEMENTS(benchmark),
                             RUNTIME_PROGRAM,
                             {"-O2", "-march=native", "-ffp-contract=fast"}};
    Command command = {.directory = folder, .timeout = BENCHMARK_SECONDS};
    if (runtime_build(arena, &runtime, folder, &command.arguments))
        return (MachinePeaks){0};
    for (int i = 0; i < peaks.count; i++)
        VECTOR_PUSH(arena, &command.arguments, arena_printf(arena, "%.0f", peaks.reads[i].bytes));
    ProcessResult result = process_run(arena, &command);
    if (!process_succeeded(&result))
        return (MachinePeaks){0};
    char *rest = NULL;
    peaks.operations = g_ascii_strtod(result.output, &rest);
    for (int i = 0; i < peaks.count; i++)
        peaks.reads[i].rate = g_ascii_strtod(rest, &rest);
    return peaks;
}

MachinePeaks roofline_measure(const Tuner *tuner, const TuneTargets *targets)
{
    double least = LARGEST_READ, most = 0;
    for (int i = 0; i < targets->count; i++) {
        const NestWork work = targets->items[i]->result->work = work_of(tuner, targets->items[i]);
        least = work.bytes > 0 ? fmin(least, work.bytes) : least;
        most = fmax(most, work.bytes);
    }
    return most > 0 ? roofline_peaks(tuner->arena, tuner->folder, least, most) : (MachinePeaks){0};
}
