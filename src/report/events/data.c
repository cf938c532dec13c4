/* An event profile as JSON, as CSV and as a trace. */
#include "report/events/events.h"
#include "report/quote.h"

#include <math.h>
#include <string.h>

enum { TRACE_POINTS = 4000 };

static json_t *symbols_json(const Region *region)
{
    json_t *symbols = json_array();
    for (int i = 0; i < REGION_SYMBOLS && region->top[i].name; i++)
        json_array_append_new(symbols, json_pack("{so sf}", "name", json_text(region->top[i].name),
                                                 "share", region->top[i].share));
    return symbols;
}

static json_t *region_json(const Recording *recording, const Region *region)
{
    Stretch stretch = recording_stretch(recording, region->first, region->end);
    json_t *values = json_object();
    for (int series = SERIES_CPU; series < series_count(recording); series++)
        json_object_set_new(values, series_name(recording, series),
                            json_real(round(1e4 * series_value(&stretch, series)) / 1e4));
    return json_pack("{ss sf sf so so}", "kind", region->kind, "start_ms", region->start_ms,
                     "end_ms", region->end_ms, "symbols", symbols_json(region), "series", values);
}

static json_t *series_json(const Recording *recording)
{
    json_t *list = json_array();
    for (int series = SERIES_CPU; series < series_count(recording); series++) {
        json_t *entry =
            json_pack("{so ss sb}", "name", json_text(series_name(recording, series)), "unit",
                      series_unit(recording, series), "estimate", series_is_estimate(series));
        if (series >= SERIES_CLOCK)
            json_object_set_new(entry, "run",
                                json_integer(recording->events.items[series - SERIES_CLOCK].run));
        json_array_append_new(list, entry);
    }
    return list;
}

static json_t *totals_json(const Recording *recording)
{
    json_t *totals = json_object();
    for (int i = 0; i < recording->events.count; i++) {
        const EventTotal *event = &recording->events.items[i];
        json_object_set_new(totals, event->name,
                            event->is_time ? json_real(event->total)
                                           : json_integer(llround(event->total)));
    }
    return totals;
}

json_t *events_json(const EventProfile *profile)
{
    const Recording *recording = profile->recording;
    json_t *regions = json_array();
    for (int i = 0; i < profile->regions.count; i++)
        json_array_append_new(regions, region_json(recording, &profile->regions.items[i]));
    json_t *marks = json_array();
    for (int i = 0; i < recording->marks.count; i++) {
        const Mark *mark = &recording->marks.items[i];
        json_array_append_new(marks, json_pack("{so sf sf}", "name", json_text(mark->name),
                                               "start_ms", mark->start_ms, "end_ms", mark->end_ms));
    }
    json_t *correlations = json_array();
    for (int i = 0; i < profile->correlations.count; i++) {
        const Correlation *pair = &profile->correlations.items[i];
        json_array_append_new(correlations, json_pack("{s[ss] so?}", "series",
                                                      series_name(recording, pair->series[0]),
                                                      series_name(recording, pair->series[1]),
                                                      "coefficient", json_real(pair->coefficient)));
    }
    json_t *warnings = json_array();
    for (int i = 0; i < recording->warnings.count; i++)
        json_array_append_new(warnings, json_text(recording->warnings.items[i]));
    return json_pack(
        "{si so so sI sf sf sI sI sI sb so so so so so so}", "version", 1, "command",
        json_text(recording->command), "clock", json_text(recording->events.items[0].name),
        "period", (json_int_t)recording->period, "duration_ms", recording->duration_ms, "bin_ms",
        recording->bin_ms, "samples", (json_int_t)recording->samples, "lost",
        (json_int_t)recording->lost, "throttled", (json_int_t)recording->throttles, "kernel",
        recording->sees_kernel, "warnings", warnings, "totals", totals_json(recording), "series",
        series_json(recording), "regions", regions, "marks", marks, "correlations", correlations);
}

static const char *top_symbol(const Recording *recording, const Bin *bin)
{
    const SymbolTime *top = bin->top;
    for (int slot = 1; slot < BIN_SYMBOLS; slot++)
        if (bin->top[slot].ms > top->ms)
            top = &bin->top[slot];
    return top->ms > 0 ? recording->symbols.items[top->symbol] : "";
}

const char *events_csv(Arena *arena, const EventProfile *profile)
{
    const Recording *recording = profile->recording;
    GString *csv = arena_string(arena);
    g_string_append(csv, "start_ms,end_ms,region,kind,symbol");
    for (int series = SERIES_CPU; series < series_count(recording); series++)
        quote_csv(g_string_append_c(csv, ','),
                  arena_printf(arena, "%s%s", series_name(recording, series),
                               series_is_estimate(series) ? " (estimate)" : ""));
    for (int i = 0; i < profile->regions.count; i++) {
        const Region *region = &profile->regions.items[i];
        for (int bin = region->first; bin < region->end; bin++) {
            g_string_append_printf(csv, "\n%.3f,%.3f,%d,%s", recording_time(recording, bin),
                                   recording_time(recording, bin + 1), i + 1, region->kind);
            quote_csv(g_string_append_c(csv, ','),
                      top_symbol(recording, recording_bin(recording, bin)));
            Stretch stretch = recording_stretch(recording, bin, bin + 1);
            for (int series = SERIES_CPU; series < series_count(recording); series++)
                g_string_append_printf(csv, ",%.5g", series_value(&stretch, series));
        }
    }
    return g_string_append_c(csv, '\n')->str;
}

/* Events are written one by one, since a tree of them all would be large. */
static void append_event(GString *trace, json_t *event)
{
    json_object_set_new(event, "pid", json_integer(1));
    g_autofree char *text = json_dumps(event, JSON_COMPACT | JSON_REAL_PRECISION(13));
    g_string_append_printf(trace, "%s\n%s", trace->str[trace->len - 1] == '[' ? "" : ",", text);
    json_decref(event);
}

static void append_counters(Arena *arena, GString *trace, const Recording *recording)
{
    Stretches points = events_points(arena, recording, TRACE_POINTS);
    for (int series = SERIES_CPU; series < series_count(recording); series++) {
        double ms = 0;
        double before = -1;
        for (int i = 0; i < points.count; ms += points.items[i++].ms) {
            double value = round(1e3 * series_value(&points.items[i], series)) / 1e3;
            if (value != before)
                append_event(trace,
                             json_pack("{ss so sf s{sf}}", "ph", "C", "name",
                                       json_text(series_name(recording, series)), "ts", 1e3 * ms,
                                       "args",
                                       series_is_estimate(series) ? "estimate"
                                                                  : series_unit(recording, series),
                                       value));
            before = value;
        }
    }
}

const char *events_trace(Arena *arena, const EventProfile *profile)
{
    const Recording *recording = profile->recording;
    GString *trace = arena_string(arena);
    g_string_append(trace, "{\"displayTimeUnit\":\"ms\",\"traceEvents\":[");
    append_event(trace, json_pack("{ss ss s{so}}", "ph", "M", "name", "process_name", "args",
                                  "name", json_text(recording->command)));
    append_event(trace, json_pack("{ss ss si s{ss}}", "ph", "M", "name", "thread_name", "tid", 1,
                                  "args", "name", "regions"));
    for (int i = 0; i < profile->regions.count; i++) {
        const Region *region = &profile->regions.items[i];
        append_event(trace, json_pack("{ss ss si sf sf s{so}}", "ph", "X", "name", region->kind,
                                      "tid", 1, "ts", 1e3 * region->start_ms, "dur",
                                      1e3 * (region->end_ms - region->start_ms), "args", "symbols",
                                      symbols_json(region)));
    }
    /* Marks may overlap without nesting, which only asynchronous events may do. */
    for (int i = 0; i < 2 * recording->marks.count; i++) {
        const Mark *mark = &recording->marks.items[i / 2];
        append_event(trace, json_pack("{ss ss so si si sf}", "ph", i % 2 ? "e" : "b", "cat", "mark",
                                      "name", json_text(mark->name), "id", 1 + (i / 2), "tid", 1,
                                      "ts", 1e3 * (i % 2 ? mark->end_ms : mark->start_ms)));
    }
    append_counters(arena, trace, recording);
    return g_string_append(trace, "\n]}\n")->str;
}
