/* The study as a table, on the terminal or on a page with charts. */
#include "report/fdo/fdo.h"

#include "report/page.h"

#include <math.h>

enum { COLUMNS = 8, ROWS = 2 * STUDY_RATES };
enum { WIDTH = 720, HEIGHT = 200, LEFT = 52, RIGHT = 24, TOP = 10, BOTTOM = 22, TICKS = 4 };

static const char *const HEADINGS[COLUMNS] = {"rate",      "profile", "zero-count", "inconsistent",
                                              "misranked", "overlap", "unweighted", "speedup"};

static const StudySide *side_at(const FdoStudy *study, int row)
{
    return row % 2 ? &study->rates[row / 2].rectified : &study->rates[row / 2].raw;
}

static const char *speedup_text(Arena *arena, const Speedup *speedup)
{
    return speedup->runs > 0 ? speedup_describe(arena, speedup) : "not timed";
}

static const char *const *cells_of(Arena *arena, const FdoStudy *study, int row)
{
    const StudySide *side = side_at(study, row);
    const char *cells[COLUMNS] = {
        row % 2 ? "" : arena_printf(arena, "%.0e", study->rates[row / 2].rate),
        row % 2 ? "rectified" : "raw",
        arena_printf(arena, "%.1f", side->zero_count),
        arena_printf(arena, "%.1f", side->inconsistent),
        arena_printf(arena, "%.1f", side->misranked),
        arena_printf(arena, "%.1f%%", 100 * side->overlap),
        arena_printf(arena, "%.1f%%", 100 * side->unweighted_overlap),
        speedup_text(arena, &side->speedup),
    };
    return (const char *const *)arena_copy(arena, (const void *)cells, sizeof cells);
}

static const char *introduction(Arena *arena, const FdoStudy *study)
{
    return arena_printf(arena,
                        "The exact profile has %.3g counts on %d arcs of %d routines. Its speedup: "
                        "%s.\nSubsampled, on average over %d seeds:",
                        study->counted, study->arcs, study->routines,
                        speedup_text(arena, &study->exact), study->rates[0].raw.seeds.count);
}

static const char *conclusion(Arena *arena, const FdoStudy *study)
{
    if (isnan(study->correlation) || isnan(study->unweighted_correlation))
        return study->timed > 2 ? "The profiles are too alike to correlate accuracy with benefit."
                                : "To correlate accuracy with benefit, give a larger --budget.";
    return arena_printf(
        arena,
        "Correlation of speedup with overlap, over %d profiles: %.2f weighted, %.2f "
        "unweighted.",
        study->timed, study->correlation, study->unweighted_correlation);
}

void report_study_text(Arena *arena, const FdoStudy *study, FILE *out)
{
    fprintf(out, "%s\n\n", introduction(arena, study));
    for (int row = -1; row < ROWS; row++) {
        const char *const *cell = row < 0 ? HEADINGS : cells_of(arena, study, row);
        fprintf(out, "%-6s %-9s %11s %13s %10s %8s %11s  %s\n", cell[0], cell[1], cell[2], cell[3],
                cell[4], cell[5], cell[6], cell[7]);
    }
    fprintf(out, "\n%s\n", conclusion(arena, study));
}

typedef double Measure(const StudyPoint *point);

static double weighted_overlap(const StudyPoint *point)
{
    return point->accuracy.overlap;
}

static double unweighted_overlap(const StudyPoint *point)
{
    return point->accuracy.unweighted_overlap;
}

static double speedup_of(const StudyPoint *point)
{
    return point->speedup.runs > 0 ? point->speedup.ratio : NAN;
}

static double x_of(int row)
{
    int rate = row / 2;
    return LEFT + ((rate + (row % 2 ? 0.56 : 0.44)) * (WIDTH - LEFT - RIGHT) / STUDY_RATES);
}

static double y_of(double share)
{
    return HEIGHT - BOTTOM - (share * (HEIGHT - TOP - BOTTOM));
}

/* A dot for each seed. */
static void add_chart(const FdoStudy *study, const char *title, Measure *measure, GString *page)
{
    double low = 0.96, high = 1;
    for (int row = 0; row < ROWS; row++)
        for (int i = 0; i < side_at(study, row)->seeds.count; i++) {
            low = fmin(low, measure(&side_at(study, row)->seeds.items[i]));
            high = fmax(high, measure(&side_at(study, row)->seeds.items[i]));
        }
    page_printf(page, "<h3>%s</h3>\n<svg viewBox=\"0 0 %d %d\" width=\"%d\" role=\"img\">\n", title,
                WIDTH, HEIGHT, WIDTH);
    for (int i = 0; i <= TICKS; i++)
        page_printf(page,
                    "<path class=\"axis\" d=\"M%d %.1fH%d\"/>"
                    "<text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%.2f</text>\n",
                    LEFT, y_of((double)i / TICKS), WIDTH - RIGHT, LEFT - 6,
                    y_of((double)i / TICKS) + 4, low + ((high - low) * i / TICKS));
    for (int row = 0; row < ROWS; row++) {
        const StudySide *side = side_at(study, row);
        if (row % 2)
            page_printf(page, "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%.0e</text>\n",
                        (x_of(row - 1) + x_of(row)) / 2, HEIGHT - 4, study->rates[row / 2].rate);
        for (int i = 0; i < side->seeds.count; i++)
            if (!isnan(measure(&side->seeds.items[i])))
                page_printf(page, "<circle class=\"%s\" cx=\"%.1f\" cy=\"%.1f\" r=\"4\"/>\n",
                            row % 2 ? "mark" : "mark failed", x_of(row),
                            y_of((measure(&side->seeds.items[i]) - low) / (high - low)));
    }
    page_printf(page, "</svg>\n");
}

const char *report_study_html(Arena *arena, const FdoStudy *study)
{
    GString *page = page_begin(arena, "whet: sampling rate, accuracy and benefit");
    page_printf(page, "<p>%s</p>\n<table>\n", introduction(arena, study));
    for (int row = -1; row < ROWS; row++) {
        const char *const *cells = row < 0 ? HEADINGS : cells_of(arena, study, row);
        const char *tag = row < 0 ? "th" : "td";
        page_printf(page, "<tr>");
        for (int i = 0; i < COLUMNS; i++)
            page_printf(page, "<%s class=\"%s\">%s</%s>", tag, i > 1 ? "number" : "", cells[i],
                        tag);
        page_printf(page, "</tr>\n");
    }
    page_printf(page,
                "</table>\n<p>%s</p>\n<h2>By rate</h2>\n<p class=\"faint\">A dot is a seed: raw in "
                "red on the left, rectified in blue on the right.</p>\n",
                conclusion(arena, study));
    add_chart(study, "Overlap", weighted_overlap, page);
    add_chart(study, "Unweighted overlap", unweighted_overlap, page);
    if (study->timed > 0)
        add_chart(study, "Speedup", speedup_of, page);
    page_end(page);
    return page->str;
}
