/* What a run leaves behind: series summed in bins of equal time. A recording that outgrows its bins
 * doubles their width, so its size has a bound. Times are milliseconds from the start. */
#ifndef WHET_PROFILE_EVENTS_RECORDING_H
#define WHET_PROFILE_EVENTS_RECORDING_H

#include "base/arena.h"

#include <stdint.h>

/* A bin holds milliseconds for each of these, and then a count for each event. The order is relied
 * on: code picks ranges of these, and events follow from SERIES_CLOCK on. */
typedef enum {
    SERIES_SAMPLED, /* the processor time that samples stand for; not shown */
    SERIES_CPU,
    SERIES_WAIT,
    SERIES_KERNEL, /* from here on, estimates: parts of the sampled time */
    SERIES_FAULT,
    SERIES_ALLOCATOR,
    SERIES_COPY,
    SERIES_STORE,
    SERIES_SCALAR,
    SERIES_VECTOR,
    SERIES_CONTROL,
    SERIES_MIX_LOADS,
    SERIES_MIX_STORES,
    SERIES_MIX_SCALAR,
    SERIES_MIX_VECTOR,
    SERIES_CLOCK, /* the first event */
    SERIES_PAGE_FAULTS,
} Series;

enum {
    MOST_EVENTS = 18,
    MOST_SERIES = SERIES_CLOCK + MOST_EVENTS,
    MOST_BINS = 1 << 16,
    MOST_SYMBOLS = 1 << 15,
    BIN_SYMBOLS = 4,
};

typedef struct {
    const char *name, *description;
} DerivedSeries;

extern const DerivedSeries derived_series[SERIES_CLOCK];

typedef struct {
    uint32_t symbol;
    float ms;
} SymbolTime;

typedef struct {
    float sums[MOST_SERIES];
    SymbolTime top[BIN_SYMBOLS];
} Bin;

typedef struct {
    const char *name;
    double total; /* as the kernel counted it; milliseconds if is_time */
    bool is_time;
    int run; /* from 1 */
} EventTotal;

typedef struct {
    const char *name;
    double start_ms, end_ms;
} Mark;

typedef struct {
    Arena *arena;
    const char *command;
    double bin_ms, duration_ms;
    GArray *bins;
    VECTOR(EventTotal) events;
    StringList symbols;
    GHashTable *symbol_numbers;
    VECTOR(Mark) marks;
    StringList warnings;
    uint64_t period, samples, lost, throttles;
    bool sees_kernel;
} Recording;

/* Sums over some bins. */
typedef struct {
    double ms;
    double sums[MOST_SERIES];
} Stretch;

Recording *recording_new(Arena *arena, double bin_ms);

/* A name's number. Past MOST_SYMBOLS, new names share one. */
uint32_t recording_symbol(Recording *recording, const char *name);

/* Makes the bins reach this time. */
void recording_extend(Recording *recording, double ms);

/* Spreads amounts, one for each series, evenly over a span of time. The sampled time among them
 * also counts for the symbol. */
void recording_add(Recording *recording, double from_ms, double to_ms,
                   const double amounts[MOST_SERIES], uint32_t symbol);

/* Takes over the events that another run of the same program has beyond the clock and page faults.
 * Each count goes where this run had reached the same share of its clock's total. */
void recording_align(Recording *recording, const Recording *other);

int recording_bin_count(const Recording *recording);
Bin *recording_bin(const Recording *recording, int index);

/* When a bin starts; for the one past the last, the duration. */
double recording_time(const Recording *recording, int bin);

/* Of the bins from `first` up to, but without, `end`. */
Stretch recording_stretch(const Recording *recording, int first, int end);

int series_count(const Recording *recording);
const char *series_name(const Recording *recording, int series);
const char *series_unit(const Recording *recording, int series);
bool series_is_estimate(int series);

/* A share of the sampled time for an estimate, else an amount per millisecond. */
double series_value(const Stretch *stretch, int series);

/* The names that users see, which start at SERIES_CPU. */
StringList series_names(Arena *arena, const Recording *recording);

#endif
