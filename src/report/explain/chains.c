/* Execution chains and their trees, as text and as JSON. */
#include "report/explain/chains.h"

#include "report/report.h"
#include "report/words.h"

static void print_tree(Arena *arena, const Steps *steps, const char *indent, FILE *out)
{
    for (int i = 0; i < steps->count; i++) {
        const Step *step = steps->items[i];
        bool is_last = i == steps->count - 1;
        fprintf(out, "%s%s %s%s\n", indent, is_last ? "`-" : "|-",
                step->slice ? arena_printf(arena, "copy %s", expr_describe(arena, step->slice))
                            : chain_describe_step(arena, step),
                step->splits ? "   <- splits a block; `repack` takes it out" : "");
        print_tree(arena, &step->children,
                   arena_printf(arena, "%s%s", indent, is_last ? "   " : "|  "), out);
    }
}

static const char *work_name(Work work)
{
    return work == WORK_COPY ? "copy" : "compute";
}

const char *chains_describe_check(Arena *arena, const Explained *explained)
{
    if (!explained->is_measured)
        return "not measured: it was not reached, has effects, or its arrays are small";
    g_autofree char *predicted = g_format_size((guint64)explain_predicted_bytes(explained));
    g_autofree char *measured = g_format_size((guint64)explained->measured_bytes);
    GString *text = arena_string(arena);
    g_string_printf(text, "%s: the chain fills %s, and the engine filled %s",
                    explain_holds(explained) ? "holds" : "DIFFERS", predicted, measured);
    for (int i = 0; i < explained->regions.count; i++)
        g_string_append_printf(text, "%s %s",
                               i ? "," : "; regions:", work_name(explained->regions.items[i]));
    return g_string_append(text,
                           explain_order_holds(explained) ? "" : ", which is not the chain's order")
        ->str;
}

static void print_statement(Arena *arena, const ChainReport *report, const Explained *explained,
                            FILE *out)
{
    Span span = explained->stmt->span;
    fprintf(out, "\n%s:%d: %s\n", span.source->path, span_line(span), span_text(arena, span));
    if (report->clocking.seconds > 0)
        fprintf(out, "  time: %.1f%%\n", 100 * ranking_share(&report->clocking, explained->stmt));
    fputs("  chain:", out);
    for (int i = 0; i < explained->chain.steps.count; i++) {
        const Step *step = explained->chain.steps.items[i];
        fprintf(out, " %s%s", chain_describe_step(arena, step),
                step->slice && i + 1 < explained->chain.steps.count ? "," : "");
    }
    fputc('\n', out);
    if (report->shows_both_trees) {
        fputs("  instruction tree:\n", out);
        print_tree(arena, &explained->tree, "  ", out);
        fputs("  minimal tree:\n", out);
    }
    if (report->shows_both_trees || explained->chain.steps.count > 1)
        print_tree(arena, &explained->chain.roots, "  ", out);
    if (report->was_checked)
        fprintf(out, "  %s\n", chains_describe_check(arena, explained));
}

Explanation chains_ranked(Arena *arena, const ChainReport *report)
{
    const Explanation *all = &report->explanation;
    Explanation ranked = {0};
    for (int k = 0; k < report->clocking.statements.count; k++)
        for (int i = 0; i < all->count; i++)
            if (all->items[i].stmt == report->clocking.statements.items[k].stmt)
                VECTOR_PUSH(arena, &ranked, all->items[i]);
    for (int i = 0; i < all->count; i++)
        if (!clock_find(&report->clocking, all->items[i].stmt))
            VECTOR_PUSH(arena, &ranked, all->items[i]);
    return ranked;
}

static void print_ranking(Arena *arena, const ChainReport *report, FILE *out)
{
    const bool is_timed = report->clocking.seconds > 0;
    if (report->ranking.count == 0)
        return;
    if (is_timed)
        fprintf(out, "Where the time went, of %s\n",
                words_seconds(arena, report->clocking.seconds));
    else
        fputs("Loops\n", out);
    for (int i = 0; i < report->ranking.count; i++) {
        const Ranked *ranked = &report->ranking.items[i];
        if (!ranking_stands_out(&report->clocking, ranked))
            break;
        if (is_timed)
            fprintf(out, "  %5.1f%%", 100 * ranked->share);
        fprintf(out, "  %s: %s\n", words_place(arena, ranked->stmt->span),
                ranking_heading(arena, ranked->stmt));
        for (int k = 0; k < ranked->reasons.count; k++)
            report_print_item(out, is_timed ? "          - " : "    - ", ranked->reasons.items[k]);
    }
    fputc('\n', out);
}

void chains_print(Arena *arena, const ChainReport *report, FILE *out)
{
    print_ranking(arena, report, out);
    fprintf(out,
            "By the model %s. [f g] is one pass over the data, and a name is a copied slice.\n",
            report->model->name);
    const Explanation ranked = chains_ranked(arena, report);
    for (int i = 0; i < ranked.count; i++)
        print_statement(arena, report, &ranked.items[i], out);
    if (report->explanation.count == 0)
        fputs("No assignment here computes or copies anything.\n", out);
}

static json_t *step_json(Arena *arena, const Step *step)
{
    if (step->slice)
        return json_pack("{s:o}", "slice", json_text(chain_describe_step(arena, step)));
    json_t *block = json_array();
    for (int i = 0; i < step->instructions.count; i++)
        json_array_append_new(block, json_text(step->instructions.items[i]));
    return json_pack("{s:o}", "block", block);
}

static json_t *check_json(const Explained *explained)
{
    json_t *regions = json_array();
    for (int i = 0; i < explained->regions.count; i++)
        json_array_append_new(regions, json_string(work_name(explained->regions.items[i])));
    return json_pack("{s:b, s:I, s:I, s:o, s:b}", "holds", explain_holds(explained),
                     "predicted_bytes", (json_int_t)explain_predicted_bytes(explained),
                     "measured_bytes", (json_int_t)explained->measured_bytes, "regions", regions,
                     "order_holds", explain_order_holds(explained));
}

static json_t *statement_json(Arena *arena, const Explained *explained)
{
    json_t *chain = json_array(), *splits = json_array();
    for (int i = 0; i < explained->chain.steps.count; i++) {
        const Step *step = explained->chain.steps.items[i];
        json_array_append_new(chain, step_json(arena, step));
        if (step->splits)
            json_array_append_new(splits, json_text(span_text(arena, step->slice->span)));
    }
    json_t *object = json_pack("{s:i, s:o, s:o}", "line", span_line(explained->stmt->span), "chain",
                               chain, "splits", splits);
    if (explained->is_measured)
        json_object_set_new(object, "check", check_json(explained));
    return object;
}

static json_t *share_json(const ChainReport *report, const Stmt *stmt)
{
    return report->clocking.seconds > 0 ? json_real(ranking_share(&report->clocking, stmt))
                                        : json_null();
}

json_t *chains_json(Arena *arena, const ChainReport *report)
{
    json_t *statements = json_array(), *ranking = json_array();
    for (int i = 0; i < report->explanation.count; i++) {
        const Explained *explained = &report->explanation.items[i];
        json_t *statement = statement_json(arena, explained);
        json_object_set_new(statement, "share", share_json(report, explained->stmt));
        json_array_append_new(statements, statement);
    }
    for (int i = 0; i < report->ranking.count; i++) {
        const Ranked *ranked = &report->ranking.items[i];
        json_array_append_new(ranking,
                              json_pack("{si sb so so}", "line", span_line(ranked->stmt->span),
                                        "loop", stmt_is_loop(ranked->stmt), "share",
                                        share_json(report, ranked->stmt), "reasons",
                                        report_texts_json(&ranked->reasons)));
    }
    return json_pack("{so so so so}", "model", json_text(report->model->name), "statements",
                     statements, "ranking", ranking, "seconds",
                     report->clocking.seconds > 0 ? json_real(report->clocking.seconds)
                                                  : json_null());
}
