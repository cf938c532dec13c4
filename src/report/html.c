/* report.html: the verdict, time by nest, the diff, the refusals, the search and a roofline. */
#include "report/report.h"

#include "report/diff.h"
#include "report/fdo/fdo.h"
#include "report/page.h"
#include "report/roofline.h"
#include "report/search_chart.h"
#include "report/settings.h"
#include "report/words.h"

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

static void add_nest(Arena *arena, const HotNest *hot, GString *page)
{
    add_share(page, survey_region_share(hot));
    page_printf(page, "<td>%s<br><code class=\"faint\">%s</code></td>",
                hot->nest.routine->symbol->name, words_place(arena, hot->nest.span));
    if (!hot_is_changed(hot)) {
        const StringList tried = hot_tried(arena, hot);
        page_printf(page, "<td></td><td class=\"faint\">%s", hot_reason(hot));
        for (int i = 0; i < tried.count && tried.count > 1; i++)
            page_printf(page, "<br>%s", tried.items[i]);
        page_printf(page, "</td></tr>\n");
        return;
    }
    page_printf(page, "<td class=\"number good\">%.2fx</td><td>", hot->result->speedup.ratio);
    StringList steps = hot_steps(arena, hot);
    for (int i = 0; i < steps.count; i++)
        page_printf(page, "%s<br>", steps.items[i]);
    page_printf(page, "</td></tr>\n");
}

static void add_times(Arena *arena, const Survey *survey, GString *page)
{
    page_printf(page,
                "<h2>Where the time was%s</h2>\n<table>\n<tr><th colspan=\"2\">Share</th><th>Nest"
                "</th><th class=\"number\">Speedup</th><th>What was done, or why not</th></tr>\n",
                survey->is_guessed ? " (a guess)" : "");
    for (int i = 0; i < survey->nests.count; i++)
        add_nest(arena, &survey->nests.items[i], page);
    for (int i = 0; i < survey->rest.count; i++) {
        add_share(page, survey->rest.items[i].share);
        page_printf(page, "<td>%s</td><td></td><td class=\"faint\">outside any nest</td></tr>\n",
                    survey->rest.items[i].name);
    }
    page_printf(page, "</table>\n");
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

const char *report_html(const Report *report)
{
    Arena *arena = report->arena;
    const Job *job = report->job;
    const char *run = project_spec(job->project)->run;
    GString *page =
        page_begin(arena, arena_printf(arena, "whet: %s",
                                       run ? run : project_files(job->project)->items->path));
    add_verdict(report, page);
    report_settings_section(arena, job, page);
    if (report->fdo)
        report_fdo_section(arena, report->fdo, page);
    add_times(arena, &job->survey, page);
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
    page_printf(page, "<details><summary>The recipe</summary><pre>%s</pre></details>\n",
                job->recipe_text);
    page_end(page);
    return page->str;
}
