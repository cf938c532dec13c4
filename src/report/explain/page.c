/* Execution chains and their trees as a page. */
#include "report/page.h"
#include "report/explain/chains.h"

static void add_step(Arena *arena, const Step *step, GString *page)
{
    page_printf(page, "<code class=\"step%s%s\">%s</code>", step->slice ? " copy" : "",
                step->splits ? " bad" : "",
                step->slice ? expr_describe(arena, step->slice) : chain_describe_step(arena, step));
}

static void add_tree(Arena *arena, const Steps *steps, GString *page)
{
    page_printf(page, "<ul>");
    for (int i = 0; i < steps->count; i++) {
        page_printf(page, "<li>");
        add_step(arena, steps->items[i], page);
        if (steps->items[i]->children.count > 0)
            add_tree(arena, &steps->items[i]->children, page);
        page_printf(page, "</li>");
    }
    page_printf(page, "</ul>");
}

static void add_figure(Arena *arena, const char *caption, const Steps *roots, GString *page)
{
    page_printf(page, "<figure class=\"tree\"><figcaption class=\"faint\">%s</figcaption>",
                caption);
    add_tree(arena, roots, page);
    page_printf(page, "</figure>\n");
}

static bool has_merged(const Chain *chain)
{
    for (int i = 0; i < chain->steps.count; i++)
        if (chain->steps.items[i]->instructions.count > 1)
            return true;
    return false;
}

static void add_statement(Arena *arena, const ChainReport *report, const Explained *explained,
                          GString *page)
{
    Span span = explained->stmt->span;
    const Steps *steps = &explained->chain.steps;
    page_printf(page, "<h2>Line %d</h2>\n<pre>%s</pre>\n<p>", span_line(span),
                span_text(arena, span));
    for (int i = 0; i < steps->count; i++) {
        g_string_append(page, i ? " &rarr; " : "");
        add_step(arena, steps->items[i], page);
    }
    page_printf(page, "</p>\n");
    if (has_merged(&explained->chain))
        add_figure(arena, "Instruction tree", &explained->tree, page);
    if (steps->count > 1 || has_merged(&explained->chain))
        add_figure(arena, "Minimal tree", &explained->chain.roots, page);
    for (int i = 0; i < steps->count; i++)
        if (steps->items[i]->splits)
            page_printf(page,
                        "<p class=\"bad\"><code>%s</code> splits a block; <code>repack</code> "
                        "takes it out.</p>\n",
                        expr_describe(arena, steps->items[i]->slice));
    if (report->was_checked)
        page_printf(page, "<p class=\"%s\">%s</p>\n",
                    !explained->is_measured    ? "faint"
                    : explain_holds(explained) ? "good"
                                               : "bad",
                    chains_describe_check(arena, explained));
}

static void add_ranking(Arena *arena, const ChainReport *report, GString *page)
{
    const bool is_timed = report->clocking.seconds > 0;
    if (report->ranking.count == 0)
        return;
    page_printf(page, "<h2>%s</h2>\n<table>\n", is_timed ? "Where the time went" : "Loops");
    for (int i = 0; i < report->ranking.count; i++) {
        const Ranked *ranked = &report->ranking.items[i];
        if (!ranking_stands_out(&report->clocking, ranked))
            break;
        page_printf(page, "<tr><td class=\"number\">%s</td><td>line %d</td><td><code>%s</code>",
                    is_timed ? arena_printf(arena, "%.1f%%", 100 * ranked->share) : "",
                    span_line(ranked->stmt->span), ranking_heading(arena, ranked->stmt));
        for (int k = 0; k < ranked->reasons.count; k++)
            page_printf(page, "<br>%s", ranked->reasons.items[k]);
        page_printf(page, "</td></tr>\n");
    }
    page_printf(page, "</table>\n");
}

const char *chains_page(Arena *arena, const ChainReport *report, const char *path)
{
    int blocks = 0, copies = 0, splits = 0;
    for (int i = 0; i < report->explanation.count; i++) {
        const Chain *chain = &report->explanation.items[i].chain;
        blocks += chain->blocks;
        copies += chain->steps.count - chain->blocks;
        for (int j = 0; j < chain->steps.count; j++)
            splits += chain->steps.items[j]->splits;
    }
    GString *page = page_begin(arena, arena_printf(arena, "How %s runs", path));
    page_printf(page,
                "<div class=\"verdict\"><div class=\"headline\">%d block%s, %d cop%s</div>\n"
                "<p>By the model %s. Copies that split a block: %d.</p>\n"
                "<p><code class=\"step\">[f g]</code> is one pass over the data, and "
                "<code class=\"step copy\">A(1:n)</code> a slice that is copied.</p></div>\n",
                blocks, blocks == 1 ? "" : "s", copies, copies == 1 ? "y" : "ies",
                report->model->name, splits);
    add_ranking(arena, report, page);
    const Explanation ranked = chains_ranked(arena, report);
    for (int i = 0; i < ranked.count; i++)
        add_statement(arena, report, &ranked.items[i], page);
    page_end(page);
    return page->str;
}
