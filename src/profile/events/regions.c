/* Gives each segment a kind, and joins neighbours of the same kind. */
#include "profile/events/regions.h"

#include "base/suggest.h"
#include "profile/events/segment.h"

#include <math.h>
#include <string.h>

/* Page faults per millisecond of processor time. The kernel's time counts as allocation from the
 * first rate on, which huge pages reach. The second leaves room for little else. */
static const double some_faults = 0.1;
static const double many_faults = 200;

static const char *built_in_kind(const Recording *recording, const Stretch *stretch)
{
    const double *sums = stretch->sums;
    if (sums[SERIES_WAIT] > sums[SERIES_CPU])
        return "wait";
    double faults = sums[SERIES_CPU] > 0 ? sums[SERIES_PAGE_FAULTS] / sums[SERIES_CPU] : 0;
    double memory = sums[SERIES_ALLOCATOR] + (faults >= some_faults ? sums[SERIES_FAULT] : 0);
    bool knows_kernel_time = recording->sees_kernel || recording->events.items[0].is_time;
    if (memory > sums[SERIES_SAMPLED] / 2 || (!knows_kernel_time && faults >= many_faults))
        return "allocate";
    int largest = SERIES_COPY;
    double work = 0;
    for (int series = SERIES_COPY; series <= SERIES_CONTROL; series++) {
        work += sums[series];
        if (sums[series] > sums[largest])
            largest = series;
    }
    double rest = sums[SERIES_SAMPLED] - work - memory;
    if (memory > MAX(sums[largest], rest))
        return "allocate";
    return sums[largest] > rest ? series_name(recording, largest) : "other";
}

/* `times` has a zero for each symbol, before and after. */
static void find_top_symbols(const Recording *recording, double *times, Region *region)
{
    double sampled = 0;
    for (int i = region->first; i < region->end; i++) {
        const Bin *bin = recording_bin(recording, i);
        sampled += bin->sums[SERIES_SAMPLED];
        for (int slot = 0; slot < BIN_SYMBOLS; slot++)
            times[bin->top[slot].symbol] += bin->top[slot].ms;
    }
    memset(region->top, 0, sizeof region->top);
    for (int i = region->first * BIN_SYMBOLS; i < region->end * BIN_SYMBOLS; i++) {
        uint32_t symbol = recording_bin(recording, i / BIN_SYMBOLS)->top[i % BIN_SYMBOLS].symbol;
        SymbolShare entry = {recording->symbols.items[symbol],
                             sampled > 0 ? times[symbol] / sampled : 0};
        times[symbol] = 0;
        for (int rank = 0; rank < REGION_SYMBOLS; rank++) {
            if (entry.share > region->top[rank].share) {
                SymbolShare displaced = region->top[rank];
                region->top[rank] = entry;
                entry = displaced;
            }
        }
    }
}

const char *regions_find(Arena *arena, EventProfile *profile, Kinds *kinds, double shortest_ms)
{
    const Recording *recording = profile->recording;
    double *times = ARENA_ARRAY(arena, double, recording->symbols.count);
    profile->regions.count = 0;
    Cuts cuts = segment_recording(arena, recording, shortest_ms);
    for (int i = 0; i < cuts.count; i++) {
        Region region = {.first = i > 0 ? cuts.items[i - 1] : 0, .end = cuts.items[i]};
        Stretch stretch = recording_stretch(recording, region.first, region.end);
        region.kind = built_in_kind(recording, &stretch);
        if (kinds) {
            find_top_symbols(recording, times, &region);
            const char *symbol = region.top[0].name ? region.top[0].name : "";
            const char *problem = kinds_match(kinds, recording, &stretch, symbol, &region.kind);
            if (problem)
                return problem;
        }
        int count = profile->regions.count;
        if (count > 0 && strcmp(profile->regions.items[count - 1].kind, region.kind) == 0)
            profile->regions.items[count - 1].end = region.end;
        else
            VECTOR_PUSH(arena, &profile->regions, region);
    }
    for (int i = 0; i < profile->regions.count; i++) {
        Region *region = &profile->regions.items[i];
        region->start_ms = recording_time(recording, region->first);
        region->end_ms = recording_time(recording, region->end);
        if (strcmp(region->kind, "wait") == 0)
            memset(region->top, 0, sizeof region->top);
        else
            find_top_symbols(recording, times, region);
    }
    return NULL;
}

/* Welford's update. Bins in which the program was only preempted say nothing, and are left out. */
static double pearson(const Recording *recording, const int series[2])
{
    double count = 0;
    double means[2] = {0};
    double squares[2] = {0};
    double product = 0;
    for (int i = 0; i < recording_bin_count(recording); i++) {
        Stretch bin = recording_stretch(recording, i, i + 1);
        if (bin.sums[SERIES_SAMPLED] + bin.sums[SERIES_WAIT] <= 0)
            continue;
        count++;
        double steps[2];
        for (int side = 0; side < 2; side++) {
            steps[side] = series_value(&bin, series[side]) - means[side];
            means[side] += steps[side] / count;
            squares[side] += steps[side] * steps[side] * (count - 1) / count;
        }
        product += steps[0] * steps[1] * (count - 1) / count;
    }
    return squares[0] > 0 && squares[1] > 0 ? product / sqrt(squares[0] * squares[1]) : NAN;
}

const char *regions_correlate(Arena *arena, EventProfile *profile, const char *first,
                              const char *second)
{
    StringList names = series_names(arena, profile->recording);
    const char *wanted[2] = {first, second};
    Correlation correlation = {0};
    for (int side = 0; side < 2; side++) {
        for (int i = 0; i < names.count; i++)
            if (g_ascii_strcasecmp(names.items[i], wanted[side]) == 0)
                correlation.series[side] = SERIES_CPU + i;
        if (!correlation.series[side])
            return arena_printf(arena, "there is no series '%s'%s", wanted[side],
                                suggest_or_list(arena, wanted[side], &names));
    }
    correlation.coefficient = pearson(profile->recording, correlation.series);
    VECTOR_PUSH(arena, &profile->correlations, correlation);
    return NULL;
}
