/* An event profile as a picture. */
#include "report/events/events.h"
#include "report/page.h"

#include <math.h>

enum { LEFT = 190, PLOT = 960, RIGHT = 30, TOP = 84, ROW = 44, GAP = 8, BOTTOM = 40, MARKS = 200 };

/* The built-in kinds in their order, then some for users' own. */
static const char *colour(const KindTimes *kinds, const char *kind)
{
    static const char *const colours[] = {"#d7263d", "#f0e442", "#e69f00", "#56b4e9",
                                          "#009e73", "#0072b2", "#e4e6ea", "#9aa0a8",
                                          "#cc79a7", "#6f4bd8", "#8c564b", "#17becf"};
    int number = events_kind_number(kinds, kind);
    int own = (int)G_N_ELEMENTS(colours) - EVENTS_BUILT_IN_KINDS;
    if (number >= EVENTS_BUILT_IN_KINDS)
        number = EVENTS_BUILT_IN_KINDS + ((number - EVENTS_BUILT_IN_KINDS) % own);
    return colours[number];
}

static double x_of(const Recording *recording, double ms)
{
    return LEFT + (PLOT * ms / MAX(recording->duration_ms, 1e-9));
}

static void draw_regions(Arena *arena, GString *svg, const EventProfile *profile, int height)
{
    KindTimes kinds = events_kinds(arena, profile);
    for (int i = 0; i < kinds.count; i++) {
        int x = LEFT + (i * PLOT / MAX(kinds.count, 8));
        page_printf(svg,
                    "<rect x='%d' y='34' width='12' height='12' fill='%s' opacity='.6'/>"
                    "<text x='%d' y='44'>%s %.0f%%</text>\n",
                    x, colour(&kinds, kinds.items[i].kind), x + 16, kinds.items[i].kind,
                    100 * kinds.items[i].ms / MAX(profile->recording->duration_ms, 1e-9));
    }
    for (int i = 0; i < profile->regions.count; i++) {
        const Region *region = &profile->regions.items[i];
        double x = x_of(profile->recording, region->start_ms);
        page_printf(svg,
                    "<rect x='%.2f' y='%d' width='%.2f' height='%d' fill='%s' opacity='.4'>"
                    "<title>%s, %.1f to %.1f ms %s</title></rect>\n",
                    x, TOP, x_of(profile->recording, region->end_ms) - x, height,
                    colour(&kinds, region->kind), region->kind, region->start_ms, region->end_ms,
                    region->top[0].name ? events_printable(arena, region->top[0].name) : "");
    }
}

static void draw_marks(Arena *arena, GString *svg, const Recording *recording)
{
    double free_from = 0;
    for (int i = 0; i < MIN(recording->marks.count, MARKS); i++) {
        const Mark *mark = &recording->marks.items[i];
        const char *name = events_printable(arena, mark->name);
        double x = x_of(recording, mark->start_ms);
        page_printf(svg,
                    "<path d='M%.1f %dv-6H%.1fv6' fill='none' stroke='#1b2029'>"
                    "<title>%s</title></path>\n",
                    x, TOP - 2, x_of(recording, mark->end_ms), name);
        if (x < free_from)
            continue;
        page_printf(svg, "<text x='%.1f' y='%d'>%s</text>\n", x + 2, TOP - 12, name);
        free_from = x + (7.0 * (double)g_utf8_strlen(name, -1));
    }
}

static double peak_of(const Stretches *points, int series)
{
    double peak = 0;
    for (int i = 0; i < points->count; i++)
        peak = MAX(peak, series_value(&points->items[i], series));
    return peak;
}

static void draw_series(GString *svg, const Recording *recording, const Stretches *points,
                        int series, int base)
{
    double peak = series_is_estimate(series) ? 1 : peak_of(points, series);
    page_printf(svg,
                "<text x='%d' y='%d' text-anchor='end'>%s</text>"
                "<text x='%d' y='%d' text-anchor='end' fill='#5d6675'>%s0 to %.3g %s</text>\n",
                LEFT - GAP, base - 20, series_name(recording, series), LEFT - GAP, base - 5,
                series_is_estimate(series) ? "estimate, " : "", peak,
                series_unit(recording, series));
    page_printf(svg, "<path fill='#1b2029' opacity='.75' pointer-events='none' d='M%d %d", LEFT,
                base + 1);
    double ms = 0;
    for (int i = 0; i < points->count; i++) {
        ms += points->items[i].ms;
        page_printf(svg, "V%.1fH%.1f",
                    base - ((ROW - GAP) * series_value(&points->items[i], series) / peak),
                    x_of(recording, ms));
    }
    page_printf(svg, "V%dZ'/>\n", base + 1);
}

static void draw_axis(GString *svg, const Recording *recording, int y)
{
    double duration = MAX(recording->duration_ms, 0.01);
    double step = pow(10, floor(log10(duration / 2)));
    if (duration / step > 10)
        step *= 2;
    for (int i = 0; i * step <= duration; i++) {
        double x = x_of(recording, i * step);
        page_printf(svg,
                    "<path d='M%.1f %dv5' stroke='#1b2029'/>"
                    "<text x='%.1f' y='%d' text-anchor='middle'>%.10g ms</text>\n",
                    x, y, x, y + 20, i * step);
    }
}

const char *events_svg(Arena *arena, const EventProfile *profile)
{
    const Recording *recording = profile->recording;
    Stretches points = events_points(arena, recording, PLOT);
    VECTOR(int) rows = {0};
    for (int series = SERIES_CPU; series < series_count(recording); series++) {
        bool repeats_cpu =
            series >= SERIES_CLOCK && recording->events.items[series - SERIES_CLOCK].is_time;
        if (peak_of(&points, series) > 0 && !repeats_cpu)
            VECTOR_PUSH(arena, &rows, series);
    }
    int height = rows.count * ROW;
    GString *svg = arena_string(arena);
    page_printf(svg,
                "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' "
                "font-family='sans-serif' font-size='12' fill='#1b2029'>\n"
                "<rect width='100%%' height='100%%' fill='#fff'/>\n"
                "<text x='%d' y='20' font-size='14'>%s</text>\n",
                LEFT + PLOT + RIGHT, TOP + height + BOTTOM, LEFT,
                events_printable(arena, recording->command));
    draw_regions(arena, svg, profile, height);
    draw_marks(arena, svg, recording);
    for (int i = 0; i < rows.count; i++)
        draw_series(svg, recording, &points, rows.items[i], TOP + ((i + 1) * ROW));
    draw_axis(svg, recording, TOP + height);
    return g_string_append(svg, "</svg>\n")->str;
}
