/* A path profile as a page. */
#include "report/page.h"
#include "report/paths/paths.h"

#include <inttypes.h>

static void add_share(GString *page, int64_t count, double share)
{
    page_printf(page, "<td class=\"number\">%" PRId64 "</td><td class=\"number\">%.1f%%</td><td>",
                count, 100 * share);
    page_bar(page, share);
    page_printf(page, "</td>");
}

static void open_table(GString *page, const char *subject, const char *last)
{
    page_printf(page,
                "<table>\n<tr><th>%s</th><th class=\"number\">Count</th>"
                "<th class=\"number\">Share</th><th></th><th>%s</th></tr>\n",
                subject, last);
}

static void add_overview(Arena *arena, GString *page, const PathProfile *profile,
                         const PathEntries *entries)
{
    const int64_t total = report_paths_total(entries);
    page_printf(
        page,
        "<div class=\"verdict\"><div class=\"headline\">%" PRId64 " paths in %d routine%s"
        "</div>\n<p>Sequences of up to %d, from %d run%s. A sequence's lift is how many "
        "times more often it occurs than it would if the paths were independent.</p></div>\n",
        total, entries->count, entries->count == 1 ? "" : "s", profile->options.k, profile->runs,
        profile->runs == 1 ? "" : "s");
    const StringList conclusions = report_paths_conclusions(arena, entries);
    page_list(page, "What the paths show", &conclusions);
    open_table(page, "Routine", "Place");
    for (int i = 0; i < entries->count; i++) {
        const PathEntry *entry = &entries->items[i];
        page_printf(page, "<tr><td><a href=\"#r%d\">%s</a></td>", i,
                    entry->routine->qualified_name);
        add_share(page, entry->counts->totals[1],
                  (double)entry->counts->totals[1] / (double)MAX(total, 1));
        page_printf(page, "<td>%s:%d</td></tr>\n", entry->routine->file, entry->routine->line);
    }
    page_printf(page, "</table>\n");
}

static void add_sequences(Arena *arena, GString *page, const PathCounts *counts,
                          const SequenceList *sequences)
{
    if (sequences->count == 0)
        return;
    open_table(page, arena_printf(arena, "Sequence of %d", sequences->items[0]->length), "Lift");
    for (int i = 0; i < sequences->count; i++) {
        const Sequence *sequence = sequences->items[i];
        page_printf(page, "<tr><td class=\"code\">%s</td>",
                    report_sequence_words(arena, counts, sequence));
        add_share(page, sequence->count, counts_share(counts, sequence));
        page_printf(page, "<td>%.3gx</td></tr>\n", counts_lift(counts, sequence));
    }
    page_printf(page, "</table>\n");
}

static void add_paths(Arena *arena, GString *page, const PathEntry *entry, const bool *is_shown)
{
    const PathCounts *counts = entry->counts;
    open_table(page, "Path", "Lines and branches");
    for (int i = 0; i < counts->paths.count; i++) {
        const PathCount *path = counts->paths.items[i];
        if (!is_shown[i])
            continue;
        page_printf(page, "<tr><td class=\"code\">p%d</td>", i + 1);
        add_share(page, path->count, (double)path->count / (double)counts->totals[1]);
        page_printf(page, "<td class=\"code\">%s</td></tr>\n",
                    report_path_words(arena, entry->routine, path));
    }
    page_printf(page, "</table>\n");
}

static const char *paths_through(Arena *arena, const PathCounts *counts, const bool *is_shown,
                                 int line)
{
    GString *names = arena_string(arena);
    for (int i = 0; i < counts->paths.count; i++) {
        const IntList *lines = &counts->paths.items[i]->lines;
        bool passes = false;
        for (int j = 0; is_shown[i] && j < lines->count; j++)
            passes |= lines->items[j] == line;
        if (passes)
            g_string_append_printf(names, "p%d ", i + 1);
    }
    return names->str;
}

static void add_source(Arena *arena, GString *page, const PathEntry *entry, const bool *is_shown)
{
    const PathCounts *counts = entry->counts;
    const int last = counts->lines.count ? counts->lines.items[counts->lines.count - 1].line : 0;
    page_printf(page,
                "<details%s><summary>Source, with counts and paths</summary>\n"
                "<table class=\"code\">\n",
                counts->loops.count ? " open" : "");
    for (int line = entry->routine->line, next = 0; line <= last; line++) {
        while (counts->lines.items[next].line < line)
            next++;
        const LineCount *counted = &counts->lines.items[next];
        const Span span = source_line_span(entry->routine->source, line);
        page_printf(
            page,
            "<tr><td class=\"line\">%d</td><td class=\"number\" style=\"width:7rem\">%s</td>"
            "<td class=\"faint\" style=\"width:10rem\">%s</td><td>%s</td></tr>\n",
            line, counted->line == line ? arena_printf(arena, "%" PRId64, counted->count) : "",
            paths_through(arena, counts, is_shown, line),
            arena_printf(arena, "%.*s", span.end - span.begin, span.source->text + span.begin));
    }
    page_printf(page, "</table>\n</details>\n");
}

const char *report_paths_html(Arena *arena, const PathProfile *profile, int top)
{
    const PathEntries entries = report_paths_entries(arena, profile);
    GString *page = page_begin(arena, "whet paths");
    add_overview(arena, page, profile, &entries);
    StringList skipped = {0};
    for (int i = 0; i < profile->routines.count; i++) {
        const PathRoutine *routine = &profile->routines.items[i];
        if (routine->skipped)
            VECTOR_PUSH(arena, &skipped,
                        arena_printf(arena, "%s in %s: %s", routine->name, routine->file,
                                     routine->skipped));
    }
    page_list(page, "Not counted", &skipped);
    for (int i = 0; i < entries.count; i++) {
        const PathEntry *entry = &entries.items[i];
        const StringList notes = report_paths_notes(arena, entry);
        const SequenceList hottest = report_paths_hottest(arena, entry, top);
        const bool *is_shown = report_paths_shown(arena, entry->counts, &hottest, top);
        page_printf(page, "<h2 id=\"r%d\">%s</h2>\n<p class=\"faint\">%s:%d: %s</p>\n", i,
                    entry->routine->qualified_name, entry->routine->file, entry->routine->line,
                    report_paths_totals(arena, entry->counts));
        page_list(page, "Findings", &notes);
        add_sequences(arena, page, entry->counts, &hottest);
        add_paths(arena, page, entry, is_shown);
        add_source(arena, page, entry, is_shown);
    }
    page_end(page);
    return page->str;
}
