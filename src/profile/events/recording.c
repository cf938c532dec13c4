/* Series in bins of time. */
#include "profile/events/recording.h"

#include <math.h>

const DerivedSeries derived_series[SERIES_CLOCK] = {
    [SERIES_SAMPLED] = {"sampled", "processor time that samples stand for"},
    [SERIES_CPU] = {"cpu", "processors in use"},
    [SERIES_WAIT] = {"wait", "time in which no thread could run"},
    [SERIES_KERNEL] = {"kernel", "time in the kernel"},
    [SERIES_FAULT] = {"fault", "time in the kernel outside system calls"},
    [SERIES_ALLOCATOR] = {"allocator", "time in malloc, free, mmap and their like"},
    [SERIES_COPY] = {"copy", "time in code that stores what it loads"},
    [SERIES_STORE] = {"store", "time in code that fills memory"},
    [SERIES_SCALAR] = {"scalar", "time in scalar arithmetic"},
    [SERIES_VECTOR] = {"vector", "time in vector arithmetic"},
    [SERIES_CONTROL] = {"control", "time in integer code that is mostly branches and calls"},
    [SERIES_MIX_LOADS] = {"mix-loads", "loads among the instructions"},
    [SERIES_MIX_STORES] = {"mix-stores", "stores among the instructions"},
    [SERIES_MIX_SCALAR] = {"mix-scalar", "scalar floating point among the instructions"},
    [SERIES_MIX_VECTOR] = {"mix-vector", "vector arithmetic among the instructions"},
};

static void free_bins(void *bins)
{
    g_array_unref(bins);
}

Recording *recording_new(Arena *arena, double bin_ms)
{
    Recording *recording = ARENA_NEW(arena, Recording);
    *recording = (Recording){
        .arena = arena,
        .command = "",
        .bin_ms = bin_ms,
        .bins = arena_defer(arena, g_array_new(FALSE, TRUE, sizeof(Bin)), free_bins),
        .symbol_numbers = arena_string_table(arena),
    };
    recording_symbol(recording, "[unknown]");
    return recording;
}

uint32_t recording_symbol(Recording *recording, const char *name)
{
    const uint32_t *known = g_hash_table_lookup(recording->symbol_numbers, name);
    if (known)
        return *known;
    if (recording->symbols.count == MOST_SYMBOLS)
        return 0;
    uint32_t number = (uint32_t)recording->symbols.count;
    char *copy = arena_strdup(recording->arena, name);
    VECTOR_PUSH(recording->arena, &recording->symbols, copy);
    g_hash_table_insert(recording->symbol_numbers, copy,
                        arena_copy(recording->arena, &number, sizeof number));
    return number;
}

int recording_bin_count(const Recording *recording)
{
    return (int)recording->bins->len;
}

Bin *recording_bin(const Recording *recording, int index)
{
    return &g_array_index(recording->bins, Bin, index);
}

double recording_time(const Recording *recording, int bin)
{
    return MIN(bin * recording->bin_ms, recording->duration_ms);
}

/* A new symbol in a full bin replaces the symbol with the least time. */
static void credit_symbol(Bin *bin, SymbolTime time)
{
    if (time.ms <= 0)
        return;
    SymbolTime *least = bin->top;
    for (SymbolTime *slot = bin->top; slot < bin->top + BIN_SYMBOLS; slot++) {
        if (slot->symbol == time.symbol) {
            slot->ms += time.ms;
            return;
        }
        if (slot->ms < least->ms)
            least = slot;
    }
    *least = time;
}

static void widen_bins(Recording *recording)
{
    int count = (recording_bin_count(recording) + 1) / 2;
    g_array_set_size(recording->bins, 2 * (guint)count);
    for (int i = 0; i < count; i++) {
        Bin joined = *recording_bin(recording, 2 * i);
        const Bin *second = recording_bin(recording, (2 * i) + 1);
        for (int series = 0; series < MOST_SERIES; series++)
            joined.sums[series] += second->sums[series];
        for (int slot = 0; slot < BIN_SYMBOLS; slot++)
            credit_symbol(&joined, second->top[slot]);
        *recording_bin(recording, i) = joined;
    }
    g_array_set_size(recording->bins, (guint)count);
    recording->bin_ms *= 2;
}

void recording_extend(Recording *recording, double ms)
{
    recording->duration_ms = MAX(recording->duration_ms, ms);
    while (ms / recording->bin_ms > MOST_BINS)
        widen_bins(recording);
    guint count = (guint)MAX(1, ceil(ms / recording->bin_ms));
    if (count > recording->bins->len)
        g_array_set_size(recording->bins, count);
}

void recording_add(Recording *recording, double from_ms, double to_ms,
                   const double amounts[MOST_SERIES], uint32_t symbol)
{
    recording_extend(recording, to_ms);
    double width = recording->bin_ms;
    int last = MIN((int)(to_ms / width), recording_bin_count(recording) - 1);
    int first = MIN((int)(from_ms / width), last);
    for (int i = first; i <= last; i++) {
        double inside = MIN(to_ms, (i + 1) * width) - MAX(from_ms, i * width);
        double part = first == last ? 1 : MAX(0, inside) / (to_ms - from_ms);
        Bin *bin = recording_bin(recording, i);
        for (int series = 0; series < MOST_SERIES; series++)
            bin->sums[series] += (float)(part * amounts[series]);
        credit_symbol(bin, (SymbolTime){symbol, (float)(part * amounts[SERIES_SAMPLED])});
    }
}

Stretch recording_stretch(const Recording *recording, int first, int end)
{
    Stretch stretch = {.ms = recording_time(recording, end) - recording_time(recording, first)};
    for (int i = first; i < end; i++) {
        const Bin *bin = recording_bin(recording, i);
        for (int series = 0; series < MOST_SERIES; series++)
            stretch.sums[series] += bin->sums[series];
    }
    return stretch;
}

static double clock_share(const Recording *recording, int bin, double total)
{
    return total > 0 ? recording_bin(recording, bin)->sums[SERIES_CLOCK] / total : 0;
}

static void align_series(Recording *ours, int to, const Recording *theirs, int from)
{
    int our_count = recording_bin_count(ours);
    int their_count = recording_bin_count(theirs);
    double our_total = recording_stretch(ours, 0, our_count).sums[SERIES_CLOCK];
    double their_total = recording_stretch(theirs, 0, their_count).sums[SERIES_CLOCK];
    int at = 0;
    double room = clock_share(ours, 0, our_total);
    for (int i = 0; i < their_count; i++) {
        double share = clock_share(theirs, i, their_total);
        double amount = recording_bin(theirs, i)->sums[from];
        while (share > room && at + 1 < our_count) {
            double part = amount * room / share;
            recording_bin(ours, at)->sums[to] += (float)part;
            amount -= part;
            share -= room;
            room = clock_share(ours, ++at, our_total);
        }
        recording_bin(ours, at)->sums[to] += (float)amount;
        room -= share;
    }
}

void recording_align(Recording *recording, const Recording *other)
{
    int run = recording->events.items[recording->events.count - 1].run + 1;
    for (int from = SERIES_PAGE_FAULTS + 1; from < series_count(other); from++) {
        align_series(recording, series_count(recording), other, from);
        EventTotal event = other->events.items[from - SERIES_CLOCK];
        event.run = run;
        VECTOR_PUSH(recording->arena, &recording->events, event);
    }
    recording->lost += other->lost;
    recording->throttles += other->throttles;
}

int series_count(const Recording *recording)
{
    return SERIES_CLOCK + recording->events.count;
}

const char *series_name(const Recording *recording, int series)
{
    return series < SERIES_CLOCK ? derived_series[series].name
                                 : recording->events.items[series - SERIES_CLOCK].name;
}

const char *series_unit(const Recording *recording, int series)
{
    if (series >= SERIES_CLOCK)
        return recording->events.items[series - SERIES_CLOCK].is_time ? "processors" : "per ms";
    return series == SERIES_CPU ? "processors" : "share";
}

bool series_is_estimate(int series)
{
    return series >= SERIES_KERNEL && series < SERIES_CLOCK;
}

double series_value(const Stretch *stretch, int series)
{
    double whole = series_is_estimate(series) ? stretch->sums[SERIES_SAMPLED] : stretch->ms;
    return whole > 0 ? stretch->sums[series] / whole : 0;
}

StringList series_names(Arena *arena, const Recording *recording)
{
    StringList names = {0};
    for (int series = SERIES_CPU; series < series_count(recording); series++)
        VECTOR_PUSH(arena, &names, series_name(recording, series));
    return names;
}
