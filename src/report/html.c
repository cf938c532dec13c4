/* report.html: the verdict, time by nest, the diff, the refusals, the search and a roofline. */
#include "report/report.h"

#include "report/diff.h"
#include "report/fdo/fdo.h"
#include "report/page.h"
#include "report/profile/bounds.h"
#include "report/profile/calls.h"
#include "report/roofline.h"
#include "report/search_chart.h"
#include "report/settings.h"
#include "report/words.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_NESTS = 10, MOST_LINES = 200 };

static void add_verdict(const Report *report, GString *page)
{
    const Job *job = report->job;
    page_printf(page, "<section class=\"verdict\">\n<p class=\"headline %s\">%s</p>\n<p>%s</p>\n",
                report->changes.count + job->settings.kept.count > 0 ? "good" : "",
                words_headline(report->arena, job), words_verdict(report->arena, job));
    StringList needs = words_needs(report->arena, &job->result);
    page_list(page, "Build and run it with", &needs);
    page_list(page, "Checked", &job->result.checks);
    page_list(page, "Bear in mind", &job->result.assumptions);
    const StringList steps = words_next_steps(report->arena, job);
    page_list(page, "What to do next", &steps);
    page_printf(page, "</section>\n");
}

static void add_share(GString *page, double share)
{
    page_printf(page, "<tr><td class=\"number\">%.1f%%</td><td>", 100 * share);
    page_bar(page, share);
    page_printf(page, "</td>");
}

static bool is_listed(const HotNest *hot, const Source *source, int line)
{
    const Span span = hot->nest.span;
    return source == span.source && line >= span_line(span) && line <= span_last_line(span) &&
           line < span_line(span) + MOST_LINES;
}

/* Each "line N" of the nest in the text leads to that line. `text` may be NULL. */
static void add_linked(const HotNest *hot, int index, const char *text, GString *page)
{
    static const char word[] = "line ";
    for (const char *at = NULL; text && (at = strstr(text, word));) {
        char *end = NULL;
        const long line = strtol(at + strlen(word), &end, 10);
        g_autofree char *before = g_strndup(text, (size_t)(at - text)),
                        *label = g_strndup(at, (size_t)(end - at));
        if (line < G_MAXINT && is_listed(hot, hot->nest.span.source, (int)MAX(line, 0)))
            page_printf(page, "%s<a href=\"#nest-%d-%ld\">%s</a>", before, index, line, label);
        else
            page_printf(page, "%s%s", before, label);
        text = end;
    }
    page_printf(page, "%s", text ? text : "");
}

static void add_place(const HotNest *hot, int index, Span span, GString *page)
{
    const int line = span_line(span);
    if (is_listed(hot, span.source, line))
        page_printf(page, "<a href=\"#nest-%d-%d\"><code>%s:%d</code></a>", index, line,
                    span.source->path, line);
    else
        page_printf(page, "<code>%s:%d</code>", span.source->path, line);
}

static void add_why_not(Arena *arena, const HotNest *hot, int index, GString *page)
{
    const StringList tried = hot_tried(arena, hot);
    const Refusal *obstacle = hot_obstacle(arena, hot);
    const char *reason = hot_reason(hot);
    if (obstacle && !hot->result) {
        add_place(hot, index, obstacle->span, page);
        page_printf(page, ": ");
    }
    add_linked(hot, index, reason, page);
    for (int i = 0; i < tried.count && tried.count > 1; i++)
        page_printf(page, "%s%s", i == 0 ? ". Tried: " : "; ", tried.items[i]);
    if (obstacle && hot->result && !(reason && strstr(reason, obstacle->message))) {
        page_printf(page, ". In the way: ");
        add_place(hot, index, obstacle->span, page);
        page_printf(page, ": %s", obstacle->message);
    }
}

static void add_nest(Arena *arena, const Job *job, int index, GString *page)
{
    const HotNest *hot = &job->survey.nests.items[index];
    add_share(page, survey_region_share(hot));
    page_printf(page, "<td>%s<br><a href=\"#nest-%d\"><code>%s</code></a></td><td>",
                diagnosis_routine(&job->survey, hot), index, words_place(arena, hot->nest.span));
    add_linked(hot, index,
               bounds_describe_nest(arena, &job->survey, hot,
                                    hot->result ? &job->result.peaks : &job->survey.peaks),
               page);
    if (hot->result && hot_is_changed(hot)) {
        page_printf(page, "</td><td class=\"number good\">%.2fx</td><td>",
                    hot->result->speedup.ratio);
        const StringList steps = hot_steps(arena, hot);
        for (int i = 0; i < steps.count; i++)
            page_printf(page, "%s<br>", steps.items[i]);
    } else {
        page_printf(page, "</td><td></td><td class=\"faint\">");
        add_why_not(arena, hot, index, page);
    }
    page_printf(page, "</td></tr>\n");
}

static void open_times(GString *page)
{
    page_printf(page, "<table class=\"times\">\n<tr><th colspan=\"2\">Share</th><th>Nest</th>"
                      "<th>Bound by</th><th class=\"number\">Speedup</th>"
                      "<th>What was done, or why not</th></tr>\n");
}

static bool stands_out(const Survey *survey, int index)
{
    return index < MOST_NESTS || hot_is_changed(&survey->nests.items[index]);
}

static bool are_folded_together(const Survey *survey, int one, int other)
{
    return !stands_out(survey, one) && !stands_out(survey, other) &&
           survey->nests.items[one].nest.routine == survey->nests.items[other].nest.routine;
}

/* The smaller nests of a routine, if this is the first of them. */
static void add_folded(Arena *arena, const Job *job, int first, GString *page)
{
    const Survey *survey = &job->survey;
    int count = 0;
    double share = 0;
    for (int i = 0; i < survey->nests.count; i++) {
        if (!are_folded_together(survey, first, i))
            continue;
        if (i < first)
            return;
        count++;
        share += survey->nests.items[i].share;
    }
    if (count == 0)
        return;
    page_printf(page, "<details><summary>%.1f%% in %s: %d smaller nest%s, unchanged</summary>\n",
                100 * share, diagnosis_routine(survey, &survey->nests.items[first]), count,
                count == 1 ? "" : "s");
    open_times(page);
    for (int i = first; i < survey->nests.count; i++)
        if (are_folded_together(survey, first, i))
            add_nest(arena, job, i, page);
    page_printf(page, "</table>\n</details>\n");
}

static void add_times(Arena *arena, const Job *job, GString *page)
{
    const Survey *survey = &job->survey;
    page_printf(page, "<h2>Where the time was%s</h2>\n", survey->is_guessed ? " (a guess)" : "");
    open_times(page);
    for (int i = 0; i < survey->nests.count; i++)
        if (stands_out(survey, i))
            add_nest(arena, job, i, page);
    for (int i = 0; i < survey->rest.count; i++) {
        const HotRest *rest = &survey->rest.items[i];
        const Diagnosis diagnosis = diagnosis_of_rest(arena, survey, rest);
        const char *bounds = bounds_describe(arena, &diagnosis, NULL);
        add_share(page, rest->share);
        page_printf(
            page, "<td>%s</td><td>%s</td><td></td><td class=\"faint\">outside any nest</td></tr>\n",
            rest->name, bounds ? bounds : "");
    }
    page_printf(page, "</table>\n");
    for (int i = 0; i < survey->nests.count; i++)
        add_folded(arena, job, i, page);
    calls_add_flame_graph(arena, &survey->paths, page);
}

static void add_source(Arena *arena, const Survey *survey, int index, GString *page)
{
    const HotNest *hot = &survey->nests.items[index];
    const Span span = hot->nest.span;
    int line = span_line(span);
    page_printf(page, "<table class=\"code\">\n");
    for (; is_listed(hot, span.source, line); line++) {
        const Span text = source_line_span(span.source, line);
        const double share = inclusive_share(&survey->paths, text);
        page_printf(page,
                    "<tr id=\"nest-%d-%d\"><td class=\"line\">%d</td><td class=\"line\">%s</td>"
                    "<td>%s</td></tr>\n",
                    index, line, line,
                    share >= 0.005 ? arena_printf(arena, "%.0f%%", 100 * share) : "",
                    g_strchomp(span_text(arena, text)));
    }
    if (line <= span_last_line(span))
        page_printf(page, "<tr><td class=\"gap\" colspan=\"3\">&hellip;</td></tr>\n");
    page_printf(page, "</table>\n");
}

static void add_refusals(Arena *arena, const HotNest *hot, int index, GString *page)
{
    const Refusals refusals = hot_refusals(arena, hot);
    if (refusals.count > 0)
        page_printf(page, "<h3>What was in the way</h3>\n");
    for (int i = 0; i < refusals.count; i++) {
        const Refusal *refusal = refusals.items[i];
        const Span span = refusal->span.source ? refusal->span : hot->nest.span;
        page_printf(page, "<p>");
        add_place(hot, index, span, page);
        page_printf(page, " %s <span class=\"faint\">[%s]</span></p>\n<pre>%s</pre>\n",
                    refusal->message, refusal->code,
                    g_strstrip(span_text(arena, source_line_span(span.source, span_line(span)))));
    }
}

/* A link into a nest's details opens them. */
static void add_details(Arena *arena, const Survey *survey, GString *page)
{
    if (survey->nests.count > 0)
        page_printf(page, "<h2>Each nest</h2>\n");
    for (int i = 0; i < survey->nests.count; i++) {
        const HotNest *hot = &survey->nests.items[i];
        page_printf(page,
                    "<details><summary>%.1f%% %s in %s</summary>\n"
                    "<h3 id=\"nest-%d\">Time by line</h3>\n",
                    100 * survey_region_share(hot), words_place(arena, hot->nest.span),
                    diagnosis_routine(survey, hot), i);
        add_source(arena, survey, i, page);
        add_refusals(arena, hot, i, page);
        if (hot->result && hot->result->trials.count > 0) {
            page_printf(page, "<h3>The search for %s</h3>\n", hot->result->nest.name);
            search_chart_add(arena, hot->result, page);
        }
        page_printf(page, "</details>\n");
    }
}

static void add_side(GString *page, DiffLine line, const char *style)
{
    if (line.number)
        page_printf(page, "<td class=\"line\">%d</td><td class=\"%s\">%s</td>", line.number, style,
                    line.text);
    else
        page_printf(page, "<td class=\"line\"></td><td></td>");
}

static void add_change(Arena *arena, const Change *change, GString *page)
{
    DiffRows rows = diff_rows(arena, change->patch);
    page_printf(page, "<h3>%s</h3>\n<table class=\"code\">\n", change->file->path);
    for (int i = 0; i < rows.count; i++) {
        const DiffRow *row = &rows.items[i];
        page_printf(page, "<tr>");
        if (row->before.number || row->after.number) {
            add_side(page, row->before, row->is_changed ? "removed" : "");
            add_side(page, row->after, row->is_changed ? "added" : "");
        } else {
            page_printf(page, "<td class=\"gap\" colspan=\"4\">&hellip;</td>");
        }
        page_printf(page, "</tr>\n");
    }
    page_printf(page, "</table>\n");
}

static GString *begin_page(Arena *arena, const Job *job)
{
    const char *run = project_spec(job->project)->run;
    return page_begin(arena, arena_printf(arena, "whet: %s",
                                          run ? run : project_files(job->project)->items->path));
}

const char *report_survey_html(Arena *arena, const Job *job)
{
    GString *page = begin_page(arena, job);
    add_times(arena, job, page);
    add_details(arena, &job->survey, page);
    page_end(page);
    return page->str;
}

const char *report_html(const Report *report)
{
    Arena *arena = report->arena;
    const Job *job = report->job;
    GString *page = begin_page(arena, job);
    add_verdict(report, page);
    report_settings_section(arena, job, page);
    if (report->fdo)
        report_fdo_section(arena, report->fdo, page);
    add_times(arena, job, page);
    if (report->changes.count > 0)
        page_printf(page, "<h2>Changes</h2>\n");
    for (int i = 0; i < report->changes.count; i++)
        if (!report->changes.items[i].is_runtime)
            add_change(arena, &report->changes.items[i], page);
    for (int i = 0; i < report->commands.count; i++)
        page_printf(page, "<p>Build it with <code>%s</code></p>\n", report->commands.items[i]);
    if (job->result.program.trials.count > 0) {
        page_printf(page, "<h2>The search for the whole program</h2>\n");
        search_chart_add(arena, &job->result.program, page);
    }
    roofline_add(arena, &job->result, page);
    add_details(arena, &job->survey, page);
    page_printf(page, "<details><summary>The recipe</summary><pre>%s</pre></details>\n",
                job->recipe_text);
    page_end(page);
    return page->str;
}
