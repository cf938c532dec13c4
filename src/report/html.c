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
    page_printf(page, "</section>\n");
}

static void add_share(GString *page, double share)
{
    page_printf(page, "<tr><td class=\"number\">%.1f%%</td><td>", 100 * share);
    page_bar(page, share);
    page_printf(page, "</td>");
}

static void add_bounds(const char *bounds, GString *page)
{
    page_printf(page, "<td>%s</td>", bounds ? bounds : "");
}

static void add_outcome(Arena *arena, const HotNest *hot, GString *page)
{
    if (!hot_is_changed(hot)) {
        const StringList tried = hot_tried(arena, hot);
        page_printf(page, "<td></td><td class=\"faint\">%s",
                    hot_reason(hot) ? hot_reason(hot) : "");
        for (int i = 0; i < tried.count && tried.count > 1; i++)
            page_printf(page, "%s%s", i == 0 ? ". Tried: " : "; ", tried.items[i]);
        page_printf(page, "</td>");
        return;
    }
    page_printf(page, "<td class=\"number good\">%.2fx</td><td>", hot->result->speedup.ratio);
    StringList steps = hot_steps(arena, hot);
    for (int i = 0; i < steps.count; i++)
        page_printf(page, "%s<br>", steps.items[i]);
    page_printf(page, "</td>");
}

static void add_nest(Arena *arena, const Job *job, int index, GString *page)
{
    const HotNest *hot = &job->survey.nests.items[index];
    add_share(page, survey_region_share(hot));
    page_printf(page, "<td>%s<br><a href=\"#nest-%d\"><code>%s</code></a></td>",
                diagnosis_routine(&job->survey, hot), index, words_place(arena, hot->nest.span));
    add_bounds(bounds_describe_nest(arena, &job->survey, hot, &job->result.peaks), page);
    add_outcome(arena, hot, page);
    page_printf(page, "</tr>\n");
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

static void add_times(Arena *arena, const Job *job, GString *page)
{
    const Survey *survey = &job->survey;
    int folded = 0;
    page_printf(page, "<h2>Where the time was%s</h2>\n", survey->is_guessed ? " (a guess)" : "");
    open_times(page);
    for (int i = 0; i < survey->nests.count; i++)
        if (stands_out(survey, i))
            add_nest(arena, job, i, page);
        else
            folded++;
    for (int i = 0; i < survey->rest.count; i++) {
        const HotRest *rest = &survey->rest.items[i];
        const Diagnosis diagnosis = diagnosis_of_rest(arena, survey, rest);
        add_share(page, rest->share);
        page_printf(page, "<td>%s</td>", rest->name);
        add_bounds(bounds_describe(arena, &diagnosis, NULL), page);
        page_printf(page, "<td></td><td class=\"faint\">outside any nest</td></tr>\n");
    }
    page_printf(page, "</table>\n");
    if (folded > 0) {
        page_printf(page, "<details><summary>Smaller nests, unchanged: %d</summary>\n", folded);
        open_times(page);
        for (int i = 0; i < survey->nests.count; i++)
            if (!stands_out(survey, i))
                add_nest(arena, job, i, page);
        page_printf(page, "</table>\n</details>\n");
    }
    calls_add_flame_graph(arena, &survey->paths, page);
}

/* A link to a nest opens its details. */
static void add_source(Arena *arena, const Survey *survey, int index, GString *page)
{
    const HotNest *hot = &survey->nests.items[index];
    const Span span = hot->nest.span;
    const int last = MIN(span_last_line(span), span_line(span) + MOST_LINES - 1);
    page_printf(page,
                "<details><summary>%s in %s</summary>\n<table class=\"code\" id=\"nest-%d\">\n",
                words_place(arena, span), diagnosis_routine(survey, hot), index);
    for (int line = span_line(span); line <= last; line++) {
        const Span text = source_line_span(span.source, line);
        const double share = inclusive_share(&survey->paths, text);
        page_printf(page,
                    "<tr><td class=\"line\">%d</td><td class=\"line\">%s</td><td>%s</td></tr>\n",
                    line, share >= 0.005 ? arena_printf(arena, "%.0f%%", 100 * share) : "",
                    g_strchomp(span_text(arena, text)));
    }
    if (last < span_last_line(span))
        page_printf(page, "<tr><td class=\"gap\" colspan=\"3\">&hellip;</td></tr>\n");
    page_printf(page, "</table>\n</details>\n");
}

static void add_sources(Arena *arena, const Survey *survey, GString *page)
{
    if (survey->nests.count > 0)
        page_printf(page, "<h2>Time by line</h2>\n");
    for (int i = 0; i < survey->nests.count; i++)
        add_source(arena, survey, i, page);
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

static void add_refusal(Arena *arena, const Refusal *refusal, Span span, GString *page)
{
    int line = span_line(span);
    page_printf(page,
                "<p><code>%s:%d</code> %s <span class=\"faint\">[%s]</span></p>\n<pre>%s</pre>\n",
                span.source->path, line, refusal->message, refusal->code,
                g_strstrip(span_text(arena, source_line_span(span.source, line))));
}

static void add_refusals(Arena *arena, const Survey *survey, GString *page)
{
    int count = 0;
    for (int i = 0; i < survey->nests.count; i++) {
        const HotNest *hot = &survey->nests.items[i];
        Refusals refusals = hot_refusals(arena, hot);
        for (int j = 0; j < refusals.count; j++) {
            const Refusal *refusal = refusals.items[j];
            if (count++ == 0)
                page_printf(page, "<h2>What was in the way</h2>\n");
            add_refusal(arena, refusal, refusal->span.source ? refusal->span : hot->nest.span,
                        page);
        }
    }
}

static void add_searches(Arena *arena, const TuneResult *result, GString *page)
{
    int count = 0;
    for (int i = 0; i <= result->nests.count; i++) {
        const NestResult *nest =
            i < result->nests.count ? &result->nests.items[i] : &result->program;
        if (nest->trials.count == 0)
            continue;
        if (count++ == 0)
            page_printf(page, "<h2>The search</h2>\n");
        page_printf(page, "<h3>%s</h3>\n", nest->nest.name ? nest->nest.name : "The whole program");
        search_chart_add(arena, nest, page);
    }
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
    add_sources(arena, &job->survey, page);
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
    add_refusals(arena, &job->survey, page);
    add_searches(arena, &job->result, page);
    roofline_add(arena, &job->result, page);
    add_sources(arena, &job->survey, page);
    page_printf(page, "<details><summary>The recipe</summary><pre>%s</pre></details>\n",
                job->recipe_text);
    page_end(page);
    return page->str;
}
