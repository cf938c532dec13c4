/* Bottom-up segmentation: every bin starts as a segment, and the two neighbours whose union adds
 * the least squared error are joined, until that costs more than a penalty. A bin weighs as much as
 * was observed in it, so time that the program spent preempted costs nothing to join. */
#include "profile/events/segment.h"

#include <math.h>

/* Two bins that differ wholly from their surroundings cost 4, and sampling noise well under 1. */
static const double penalty = 2;

enum { SHARES = 9, MOST_FEATURES = SHARES + MOST_EVENTS };

typedef struct Segment {
    struct Segment *previous, *next;
    GSequenceIter *queued;
    int end;
    float weight;
    float cost; /* of joining the next */
    float means[MOST_FEATURES];
} Segment;

static double observed_ms(const Bin *bin)
{
    return bin->sums[SERIES_SAMPLED] + bin->sums[SERIES_WAIT];
}

static double event_rate(const Bin *bin, int series)
{
    double ms = bin->sums[SERIES_CPU] + bin->sums[SERIES_WAIT];
    return ms > 0 ? bin->sums[series] / ms : 0;
}

static double weight_of(const Recording *recording, const Bin *bin)
{
    return MIN(1, observed_ms(bin) / recording->bin_ms);
}

/* Brings an event to the scale of the shares: its mean, plus twice the noise from one bin to the
 * next, plus one count a bin. */
static double event_scale(const Recording *recording, int series)
{
    double weights = 0;
    double sum = 0;
    double steps = 0;
    double before = 0;
    for (int i = 0; i < recording_bin_count(recording); i++) {
        const Bin *bin = recording_bin(recording, i);
        double weight = weight_of(recording, bin);
        double rate = event_rate(bin, series);
        weights += weight;
        sum += weight * rate;
        steps += weight * (rate - before) * (rate - before);
        before = rate;
    }
    weights = MAX(weights, 1);
    return (sum / weights) + (2 * sqrt(steps / weights)) + (1 / recording->bin_ms);
}

static void describe_bin(const Recording *recording, const double *scales, int index,
                         Segment *segment)
{
    const Bin *bin = recording_bin(recording, index);
    const float *sums = bin->sums;
    segment->end = index + 1;
    segment->weight = (float)weight_of(recording, bin);
    if (segment->weight <= 0)
        return;
    float memory = sums[SERIES_FAULT] + sums[SERIES_ALLOCATOR];
    float work = sums[SERIES_COPY] + sums[SERIES_STORE] + sums[SERIES_SCALAR] +
                 sums[SERIES_VECTOR] + sums[SERIES_CONTROL];
    const float parts[SHARES] = {sums[SERIES_WAIT],
                                 sums[SERIES_COPY],
                                 sums[SERIES_STORE],
                                 sums[SERIES_SCALAR],
                                 sums[SERIES_VECTOR],
                                 sums[SERIES_CONTROL],
                                 memory,
                                 sums[SERIES_SAMPLED] - work - memory,
                                 sums[SERIES_KERNEL] - sums[SERIES_FAULT]};
    for (int i = 0; i < SHARES; i++)
        segment->means[i] = (float)(parts[i] / observed_ms(bin));
    for (int i = 0; i < recording->events.count; i++)
        if (!recording->events.items[i].is_time)
            segment->means[SHARES + i] =
                (float)log1p(event_rate(bin, SERIES_CLOCK + i) / scales[i]);
}

static float distance(const Segment *a, const Segment *b)
{
    float sum = 0;
    for (int i = 0; i < MOST_FEATURES; i++)
        sum += (a->means[i] - b->means[i]) * (a->means[i] - b->means[i]);
    return sum;
}

static void join_next(Segment *segment)
{
    Segment *next = segment->next;
    float weight = segment->weight + next->weight;
    for (int i = 0; weight > 0 && i < MOST_FEATURES; i++)
        segment->means[i] += (next->means[i] - segment->means[i]) * next->weight / weight;
    segment->weight = weight;
    segment->end = next->end;
    segment->next = next->next;
    if (next->next)
        next->next->previous = segment;
}

static int compare_costs(const void *left, const void *right, void *unused)
{
    (void)unused;
    const Segment *a = left;
    const Segment *b = right;
    if (a->cost != b->cost)
        return a->cost < b->cost ? -1 : 1;
    return a->end - b->end;
}

static void dequeue(Segment *segment)
{
    if (segment->queued)
        g_sequence_remove(segment->queued);
    segment->queued = NULL;
}

static void enqueue(GSequence *queue, Segment *segment, float cost)
{
    dequeue(segment);
    segment->cost = cost;
    segment->queued = g_sequence_insert_sorted(queue, segment, compare_costs, NULL);
}

/* A join is due if it is cheap. If it is not, it is still due, after all that are, while one side
 * is lighter than `lightest`; the more alike the two, the sooner. */
static void consider(GSequence *queue, Segment *segment, float lightest)
{
    if (!segment)
        return;
    dequeue(segment);
    const Segment *next = segment->next;
    if (!next)
        return;
    float weight = segment->weight + next->weight;
    float cost = weight > 0 ? distance(segment, next) * segment->weight * next->weight / weight : 0;
    if (cost <= penalty)
        enqueue(queue, segment, cost);
    else if (MIN(segment->weight, next->weight) < lightest)
        enqueue(queue, segment, (float)penalty + distance(segment, next));
}

Cuts segment_recording(Arena *arena, const Recording *recording, double shortest_ms)
{
    int count = recording_bin_count(recording);
    double scales[MOST_EVENTS] = {0};
    for (int i = 0; i < recording->events.count; i++)
        scales[i] = event_scale(recording, SERIES_CLOCK + i);
    g_autofree Segment *segments = g_new0(Segment, count);
    for (int i = 0; i < count; i++) {
        describe_bin(recording, scales, i, &segments[i]);
        segments[i].previous = i > 0 ? &segments[i - 1] : NULL;
        segments[i].next = i + 1 < count ? &segments[i + 1] : NULL;
    }
    float lightest = (float)(shortest_ms / recording->bin_ms);
    g_autoptr(GSequence) queue = g_sequence_new(NULL);
    for (int i = 0; i < count; i++)
        consider(queue, &segments[i], lightest);
    while (!g_sequence_is_empty(queue)) {
        Segment *segment = g_sequence_get(g_sequence_get_begin_iter(queue));
        dequeue(segment->next);
        dequeue(segment);
        join_next(segment);
        consider(queue, segment, lightest);
        consider(queue, segment->previous, lightest);
    }
    Cuts cuts = {0};
    for (const Segment *segment = segments; segment; segment = segment->next)
        VECTOR_PUSH(arena, &cuts, segment->end);
    return cuts;
}
