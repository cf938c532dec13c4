/* An event profile as a page. */
#include "report/page.h"
#include "report/events/events.h"

#include <math.h>

enum { MOST_ROWS = 300 };

static void add_verdict(Arena *arena, const EventProfile *profile, GString *page)
{
    const Recording *recording = profile->recording;
    KindTimes kinds = events_kinds(arena, profile);
    page_printf(page, "<div class=\"verdict\"><div class=\"headline\">");
    for (int i = 0; i < MIN(kinds.count, 3); i++)
        page_printf(page, "%s%.0f%% %s", i ? ", " : "",
                    100 * kinds.items[i].ms / MAX(recording->duration_ms, 1e-9),
                    kinds.items[i].kind);
    page_printf(page,
                "</div>\n<p>%.1f ms and %" G_GUINT64_FORMAT
                " samples on %s. Kinds are estimates from the sampled code.</p></div>\n",
                recording->duration_ms, recording->samples, recording->events.items[0].name);
    page_list(page, "Warnings", &recording->warnings);
}

static void begin_table(const char *heading, const char *columns, GString *page)
{
    g_string_append_printf(page,
                           "<h2>%s</h2>\n<table>\n<tr><th class=\"number\">Start, ms</th>"
                           "<th class=\"number\">Length, ms</th><th></th>%s</tr>\n",
                           heading, columns);
}

static void begin_row(const Recording *recording, double start_ms, double end_ms, GString *page)
{
    page_printf(page, "<tr><td class=\"number\">%.1f</td><td class=\"number\">%.1f</td><td>",
                start_ms, end_ms - start_ms);
    page_bar(page, (end_ms - start_ms) / MAX(recording->duration_ms, 1e-9));
    page_printf(page, "</td>");
}

static void end_table(int count, const char *which, GString *page)
{
    page_printf(page, "</table>\n");
    if (count > MOST_ROWS)
        page_printf(page, "<p class=\"faint\">These are the %s of %d; --json has them all.</p>\n",
                    which, count);
}

static void add_regions(Arena *arena, const EventProfile *profile, GString *page)
{
    Regions shown = events_longest_regions(arena, profile, MOST_ROWS);
    begin_table("Regions", "<th>Kind</th><th>Top symbols</th>", page);
    for (int i = 0; i < shown.count; i++) {
        const Region *region = shown.items[i];
        begin_row(profile->recording, region->start_ms, region->end_ms, page);
        page_printf(page, "<td>%s</td><td>", region->kind);
        for (int rank = 0; rank < REGION_SYMBOLS && region->top[rank].name; rank++)
            if (rank == 0 || region->top[rank].share >= 0.05)
                page_printf(page, "<div>%.0f%% <code>%s</code></div>",
                            100 * region->top[rank].share,
                            events_printable(arena, region->top[rank].name));
        page_printf(page, "</td></tr>\n");
    }
    end_table(profile->regions.count, "longest", page);
}

static void add_marks(Arena *arena, const Recording *recording, GString *page)
{
    begin_table("Marks", "<th>Name</th>", page);
    for (int i = 0; i < MIN(recording->marks.count, MOST_ROWS); i++) {
        const Mark *mark = &recording->marks.items[i];
        begin_row(recording, mark->start_ms, mark->end_ms, page);
        page_printf(page, "<td>%s</td></tr>\n", events_printable(arena, mark->name));
    }
    end_table(recording->marks.count, "first", page);
}

static void add_totals(Arena *arena, const EventProfile *profile, GString *page)
{
    const Recording *recording = profile->recording;
    page_printf(page, "<h2>Totals</h2>\n<table>\n");
    for (int i = 0; i < recording->events.count; i++) {
        const EventTotal *event = &recording->events.items[i];
        page_printf(page, "<tr><td>%s</td><td class=\"number\">%.*f%s</td></tr>\n", event->name,
                    event->is_time, event->total, event->is_time ? " ms" : "");
    }
    for (int i = 0; i < profile->correlations.count; i++) {
        const Correlation *pair = &profile->correlations.items[i];
        page_printf(
            page, "<tr><td>correlation of %s and %s</td><td class=\"number\">%s</td></tr>\n",
            series_name(recording, pair->series[0]), series_name(recording, pair->series[1]),
            isnan(pair->coefficient) ? "undefined"
                                     : arena_printf(arena, "%+.2f", pair->coefficient));
    }
    page_printf(page, "</table>\n");
}

const char *events_page(Arena *arena, const EventProfile *profile)
{
    GString *page = page_begin(arena, events_printable(arena, profile->recording->command));
    add_verdict(arena, profile, page);
    g_string_append_printf(page, "<div class=\"picture\">%s</div>\n", events_svg(arena, profile));
    add_regions(arena, profile, page);
    if (profile->recording->marks.count > 0)
        add_marks(arena, profile->recording, page);
    add_totals(arena, profile, page);
    page_end(page);
    return page->str;
}
