/* Each nest's rate, before and after, under the machine's limits. Both axes are logarithmic. */
#include "report/roofline.h"

#include "report/page.h"

#include <math.h>

enum { WIDTH = 720, HEIGHT = 320, LEFT = 52, RIGHT = 24, TOP = 14, BOTTOM = 38 };

static const double giga = 1e9;

/* Powers of ten at the two ends of an axis. */
typedef struct {
    int low, high;
} Decades;

typedef struct {
    Decades intensity, rate;
} Axes;

typedef struct {
    double intensity;     /* operations a byte */
    double before, after; /* operations a nanosecond */
} Point;

static Point point_of(const NestResult *nest)
{
    const double before = nest->work.operations / nest->work.seconds / giga;
    return (Point){nest->work.operations / nest->work.bytes, before,
                   nest->is_kept ? before * nest->speedup.ratio : before};
}

static void include(Decades *decades, double value)
{
    decades->low = MIN(decades->low, (int)floor(log10(value / 1.2)));
    decades->high = MAX(decades->high, (int)ceil(log10(value * 1.2)));
}

static double part(Decades decades, double value)
{
    return (log10(value) - decades.low) / (decades.high - decades.low);
}

static double x_of(Axes axes, double intensity)
{
    return LEFT + (part(axes.intensity, intensity) * (WIDTH - LEFT - RIGHT));
}

static double y_of(Axes axes, double rate)
{
    return HEIGHT - BOTTOM - (part(axes.rate, rate) * (HEIGHT - TOP - BOTTOM));
}

static Axes axes_for(const TuneResult *result)
{
    const MachinePeaks *peaks = &result->peaks;
    Axes axes = {{-1, 1}, {0, 1}};
    for (int i = 0; i < result->nests.count; i++) {
        if (result->nests.items[i].work.operations == 0)
            continue;
        const Point point = point_of(&result->nests.items[i]);
        include(&axes.intensity, point.intensity);
        include(&axes.rate, point.before);
        include(&axes.rate, point.after);
    }
    include(&axes.rate, peaks->operations / giga);
    for (int i = 0; i < peaks->count; i++)
        include(&axes.intensity, peaks->operations / peaks->reads[i].rate);
    include(&axes.rate, pow(10, axes.intensity.low) * peaks->reads[0].rate / giga);
    return axes;
}

static void add_axes(Axes axes, GString *page)
{
    for (int i = axes.intensity.low; i <= axes.intensity.high; i++) {
        const double x = x_of(axes, pow(10, i));
        page_printf(page,
                    "<path class=\"axis\" d=\"M%.1f %dV%d\"/>"
                    "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%g</text>\n",
                    x, TOP, HEIGHT - BOTTOM, x, HEIGHT - BOTTOM + 14, pow(10, i));
    }
    for (int i = axes.rate.low; i <= axes.rate.high; i++) {
        const double y = y_of(axes, pow(10, i));
        page_printf(page,
                    "<path class=\"axis\" d=\"M%d %.1fH%d\"/>"
                    "<text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%g</text>\n",
                    LEFT, y, WIDTH - RIGHT, LEFT - 6, y + 4, pow(10, i));
    }
    page_printf(page,
                "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">operations a byte</text>"
                "<text transform=\"translate(11 %d) rotate(-90)\" text-anchor=\"middle\">"
                "billion operations a second</text>\n",
                (LEFT + WIDTH - RIGHT) / 2, HEIGHT - 4, (TOP + HEIGHT - BOTTOM) / 2);
}

static void add_peaks(Axes axes, const MachinePeaks *peaks, GString *page)
{
    const double least = pow(10, axes.intensity.low), top = y_of(axes, peaks->operations / giga);
    for (int i = 0; i < peaks->count; i++) {
        const double rate = peaks->reads[i].rate, y = y_of(axes, least * rate / giga);
        g_autofree char *size = g_format_size((guint64)peaks->reads[i].bytes);
        page_printf(page,
                    "<path class=\"roof\" d=\"M%d %.1fL%.1f %.1fH%d\"/>"
                    "<text x=\"%d\" y=\"%.1f\">reading %s: %.0f GB/s</text>\n",
                    LEFT, y, x_of(axes, peaks->operations / rate), top, WIDTH - RIGHT, LEFT + 16,
                    y + 8, size, rate / giga);
    }
    page_printf(page, "<text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">peak: %.0f</text>\n",
                WIDTH - RIGHT - 4, top - 5, peaks->operations / giga);
}

static void add_point(Axes axes, Point point, int number, GString *page)
{
    const double x = x_of(axes, point.intensity);
    const double before = y_of(axes, point.before), after = y_of(axes, point.after);
    if (point.after != point.before)
        page_printf(page,
                    "<path class=\"best\" d=\"M%.1f %.1fV%.1f\"/>"
                    "<circle class=\"gained\" cx=\"%.1f\" cy=\"%.1f\" r=\"4.5\"/>",
                    x, before, after, x, after);
    page_printf(page,
                "<circle class=\"mark\" cx=\"%.1f\" cy=\"%.1f\" r=\"4.5\"/>"
                "<text x=\"%.1f\" y=\"%.1f\">%d</text>\n",
                x, before, x + 8, before + 4, number);
}

static void add_row(const NestResult *nest, int number, GString *page)
{
    const Point point = point_of(nest);
    g_autofree char *size = g_format_size((guint64)nest->work.bytes);
    page_printf(page,
                "<tr><td>%d. %s</td><td class=\"number\">%s</td><td class=\"number\">%.3g</td>"
                "<td class=\"number\">%.3g</td><td class=\"number\">%.3g</td></tr>\n",
                number, nest->nest.name, size, point.intensity, point.before, point.after);
}

void roofline_add(Arena *arena, const TuneResult *result, GString *page)
{
    if (result->peaks.count == 0) {
        if (result->nests.count > 0 && !result->was_interrupted)
            page_printf(page,
                        "<h2>Roofline</h2>\n<p class=\"faint\">There is none: it needs a nest "
                        "that was replayed, and whose trip counts are in saved "
                        "variables.</p>\n");
        return;
    }
    const Axes axes = axes_for(result);
    page_printf(page,
                "<h2>Roofline</h2>\n<p class=\"faint\">The lines are one core's peak arithmetic "
                "rate and memory bandwidth, measured here in "
                "double precision. Operations are estimated from the source, and each byte counts "
                "once. A nest is left out if its saved variables do not tell its trip counts.</p>\n"
                "<svg width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\" role=\"img\" "
                "aria-label=\"Rate of each nest, before and after, under the machine's limits\">\n",
                WIDTH, HEIGHT, WIDTH, HEIGHT);
    add_axes(axes, page);
    add_peaks(axes, &result->peaks, page);
    GString *rows = arena_string(arena);
    for (int i = 0, number = 0; i < result->nests.count; i++) {
        const NestResult *nest = &result->nests.items[i];
        if (nest->work.operations == 0)
            continue;
        add_point(axes, point_of(nest), ++number, page);
        add_row(nest, number, rows);
    }
    page_printf(page, "</svg>\n<table>\n<tr><th>Nest</th><th class=\"number\">Data</th>"
                      "<th class=\"number\">Operations a byte</th>"
                      "<th class=\"number\">Billion a second before</th>"
                      "<th class=\"number\">After</th></tr>\n");
    g_string_append_printf(page, "%s</table>\n", rows->str);
}
