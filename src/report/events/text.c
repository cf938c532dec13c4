/* An event profile on the terminal. */
#include "report/events/events.h"

#include <math.h>
#include <string.h>

enum { COLUMNS = 72, LABEL = 18, MOST_ROWS = 60, SYMBOL_WIDTH = 44 };

static const char *bar(double share)
{
    static const char *const bars[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    return bars[lround(8 * CLAMP(share, 0, 1))];
}

/* Cut to a width. */
static const char *shown(Arena *arena, const char *text, int width)
{
    const char *valid = events_printable(arena, text);
    if (g_utf8_strlen(valid, -1) <= width)
        return valid;
    return arena_printf(arena, "%.*s...", (int)(g_utf8_offset_to_pointer(valid, width - 3) - valid),
                        valid);
}

static void print_kind_row(const EventProfile *profile, const KindTime *kind, int columns,
                           FILE *stream)
{
    double duration = MAX(profile->recording->duration_ms, 1e-9);
    double shares[COLUMNS] = {0};
    for (int i = 0; i < profile->regions.count; i++) {
        const Region *region = &profile->regions.items[i];
        double from = columns * region->start_ms / duration;
        double to = columns * region->end_ms / duration;
        if (strcmp(region->kind, kind->kind) != 0)
            continue;
        for (int column = (int)from; column < columns && column < to; column++)
            shares[column] += MIN(to, column + 1) - MAX(from, column);
    }
    fprintf(stream, "%-*s|", LABEL, kind->kind);
    for (int column = 0; column < columns; column++)
        fputs(bar(shares[column]), stream);
    fprintf(stream, "| %.1f%%\n", 100 * kind->ms / duration);
}

static void print_series_row(const Recording *recording, const Stretches *points, int series,
                             FILE *stream)
{
    double peak = 0;
    for (int i = 0; i < points->count; i++)
        peak = MAX(peak, series_value(&points->items[i], series));
    fprintf(stream, "%-*.*s|", LABEL, LABEL - 1, series_name(recording, series));
    for (int i = 0; i < points->count; i++)
        fputs(bar(peak > 0 ? series_value(&points->items[i], series) / peak : 0), stream);
    fprintf(stream, "| up to %.*f %s\n", peak < 10 ? 1 : 0, peak, series_unit(recording, series));
}

static void print_timeline(Arena *arena, const EventProfile *profile, FILE *stream)
{
    const Recording *recording = profile->recording;
    Stretches points = events_points(arena, recording, COLUMNS);
    KindTimes kinds = events_kinds(arena, profile);
    for (int i = 0; i < kinds.count; i++)
        print_kind_row(profile, &kinds.items[i], points.count, stream);
    print_series_row(recording, &points, SERIES_CPU, stream);
    for (int i = 0; i < recording->events.count; i++)
        if (!recording->events.items[i].is_time)
            print_series_row(recording, &points, SERIES_CLOCK + i, stream);
    fprintf(stream, "%*s0%*.1f ms\n", LABEL, "", MAX(points.count - 2, 5), recording->duration_ms);
}

static void print_regions(Arena *arena, const EventProfile *profile, FILE *stream)
{
    Regions regions = events_longest_regions(arena, profile, MOST_ROWS);
    fprintf(stream, "\n%10s %10s  %-10s %s\n", "start ms", "length ms", "kind", "top symbols");
    for (int i = 0; i < regions.count; i++) {
        const Region *region = regions.items[i];
        double length = region->end_ms - region->start_ms;
        fprintf(stream, "%10.1f %10.1f  %-*s", region->start_ms, length,
                region->top[0].name ? 10 : 0, region->kind);
        for (int rank = 0; rank < 2 && region->top[rank].name; rank++)
            if (rank == 0 || region->top[rank].share >= 0.05)
                fprintf(stream, "%s %.0f%% %s", rank ? "," : "", 100 * region->top[rank].share,
                        shown(arena, region->top[rank].name, SYMBOL_WIDTH));
        fputc('\n', stream);
    }
    if (regions.count < profile->regions.count)
        fprintf(stream, "These are the longest of %d regions; --json has them all.\n",
                profile->regions.count);
}

static void print_marks(Arena *arena, const Recording *recording, FILE *stream)
{
    if (recording->marks.count > 0)
        fprintf(stream, "\n%10s %10s  %s\n", "start ms", "length ms", "mark");
    for (int i = 0; i < MIN(recording->marks.count, MOST_ROWS); i++) {
        const Mark *mark = &recording->marks.items[i];
        fprintf(stream, "%10.1f %10.1f  %s\n", mark->start_ms, mark->end_ms - mark->start_ms,
                shown(arena, mark->name, COLUMNS));
    }
    if (recording->marks.count > MOST_ROWS)
        fprintf(stream, "These are the first of %d marks; --json has them all.\n",
                recording->marks.count);
}

static void print_totals(const EventProfile *profile, FILE *stream)
{
    const Recording *recording = profile->recording;
    fputc('\n', stream);
    for (int i = 0; i < recording->events.count; i++) {
        const EventTotal *event = &recording->events.items[i];
        fprintf(stream, "%21.*f  %s%s", event->is_time, event->total, event->is_time ? "ms " : "",
                event->name);
        if (event->run > 1)
            fprintf(stream, " (run %d)", event->run);
        fputc('\n', stream);
    }
    for (int i = 0; i < profile->correlations.count; i++) {
        const Correlation *correlation = &profile->correlations.items[i];
        if (isnan(correlation->coefficient))
            fprintf(stream, "%21s", "undefined");
        else
            fprintf(stream, "%+21.2f", correlation->coefficient);
        fprintf(stream, "  correlation of %s and %s\n",
                series_name(recording, correlation->series[0]),
                series_name(recording, correlation->series[1]));
    }
}

void events_print(Arena *arena, const EventProfile *profile, FILE *stream)
{
    const Recording *recording = profile->recording;
    fprintf(stream,
            "%s\n%" G_GUINT64_FORMAT
            " samples on %s. Kinds are estimates from the sampled code.\n\n",
            shown(arena, recording->command, LABEL + COLUMNS), recording->samples,
            recording->events.items[0].name);
    print_timeline(arena, profile, stream);
    print_regions(arena, profile, stream);
    print_marks(arena, recording, stream);
    print_totals(profile, stream);
}
