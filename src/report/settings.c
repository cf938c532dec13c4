/* Build settings and offers. */
#include "report/settings.h"

#include "base/json.h"
#include "report/page.h"
#include "report/report.h"
#include "report/words.h"

static const char OFFERS_HEADING[] = "Run whet again with an option for more";

static const char *joined(Arena *arena, const StringList *words)
{
    return process_describe(arena, &(Command){.arguments = *words});
}

static const char *heading(Arena *arena, const Job *job)
{
    const Speedup *speedup = &job->settings.together;
    return arena_printf(arena, "With %sbuild settings: %s to %s (%.2fx to %.2fx), with the same %s",
                        job->result.speedup.runs > 0 ? "the patch and " : "",
                        words_seconds(arena, speedup->before), words_seconds(arena, speedup->after),
                        speedup->low, speedup->high,
                        job->settings.moved.absolute > 0 ? "operations" : "results");
}

static StringList costs(Arena *arena, const BuildSettings *settings)
{
    StringList lines = {0};
    for (int i = 0; i < settings->kept.count; i++) {
        const BuildSetting *setting = &settings->kept.items[i];
        VECTOR_PUSH(arena, &lines, arena_printf(arena, "%s: %s", setting->name, setting->cost));
    }
    if (settings->moved.absolute > 0)
        VECTOR_PUSH(arena, &lines,
                    arena_printf(arena,
                                 "your build fuses multiplications and additions, and now fuses "
                                 "others: numbers in the output move by up to %.2g relative, %.2g "
                                 "absolute. Under -ffp-contract=off none moves",
                                 settings->moved.relative, settings->moved.absolute));
    return lines;
}

static BuildEdits steps(Arena *arena, const BuildSettings *settings)
{
    BuildEdits edits = settings->edits;
    edits.capacity = 0;
    BuildEdit run = {.where = "Set before each run"};
    if (settings->environment.count > 0) {
        VECTOR_PUSH(arena, &run.lines,
                    arena_printf(arena, "export %s", joined(arena, &settings->environment)));
        VECTOR_PUSH(arena, &edits, run);
    }
    return edits;
}

static StringList offer_lines(Arena *arena, const Offers *offers)
{
    StringList lines = {0};
    for (int i = 0; i < offers->count; i++) {
        const Offer *offer = &offers->items[i];
        const char *results = offer->largest_difference == 0
                                  ? "the same output"
                                  : arena_printf(arena,
                                                 "numbers in the output move by up to %.2g "
                                                 "relative",
                                                 offer->largest_difference);
        VECTOR_PUSH(arena, &lines,
                    arena_printf(arena, "%s: another %.2fx, untuned; %s", offer->option,
                                 offer->speedup.ratio, results));
    }
    return lines;
}

void report_settings_text(Arena *arena, const Job *job, FILE *out)
{
    const BuildSettings *settings = &job->settings;
    const StringList lines = costs(arena, settings), offers = offer_lines(arena, &job->offers);
    const BuildEdits edits = steps(arena, settings);
    if (settings->why_none) {
        fputc('\n', out);
        report_print_item(out, "No build settings: ", settings->why_none);
    } else if (lines.count > 0) {
        report_print_list(out, heading(arena, job), &lines);
    }
    for (int i = 0; i < edits.count; i++) {
        fprintf(out, "  %s:\n", edits.items[i].where);
        for (int k = 0; k < edits.items[i].lines.count; k++)
            fprintf(out, "      %s\n", edits.items[i].lines.items[k]);
    }
    report_print_list(out, OFFERS_HEADING, &offers);
}

static StringList trial_lines(Arena *arena, const BuildSettings *settings)
{
    StringList lines = {0};
    for (int i = 0; i < settings->trials.count; i++) {
        const SettingsTrial *trial = &settings->trials.items[i];
        GString *line = arena_string(arena);
        for (int k = 0; k < trial->names.count; k++)
            g_string_append_printf(line, "%s%s", k > 0 ? ", " : "", trial->names.items[k]);
        if (trial->failure)
            g_string_append_printf(line, ": %s", trial->failure);
        else
            g_string_append_printf(line, ": about %.2fx", trial->ratio);
        VECTOR_PUSH(arena, &lines, line->str);
    }
    return lines;
}

void report_settings_section(Arena *arena, const Job *job, GString *page)
{
    const BuildSettings *settings = &job->settings;
    const StringList lines = costs(arena, settings), trials = trial_lines(arena, settings),
                     offers = offer_lines(arena, &job->offers);
    const BuildEdits edits = steps(arena, settings);
    if (settings->why_none)
        page_printf(page, "<h2>Build settings</h2>\n<p>None: %s.</p>\n", settings->why_none);
    else if (lines.count > 0)
        page_printf(page, "<h2>Build settings</h2>\n<p>%s.</p>\n", heading(arena, job));
    for (int i = 0; i < edits.count; i++) {
        page_printf(page, "<h3>%s</h3>\n<pre>", edits.items[i].where);
        for (int k = 0; k < edits.items[i].lines.count; k++)
            page_printf(page, "%s\n", edits.items[i].lines.items[k]);
        page_printf(page, "</pre>\n");
    }
    page_list(page, "What they cost", &lines);
    page_list(page, "Tried", &trials);
    page_list(page, OFFERS_HEADING, &offers);
}

static json_t *text_or_null(const char *text)
{
    return text ? json_text(text) : json_null();
}

static void extend(json_t *array, const StringList *texts)
{
    json_auto_t *more = report_texts_json(texts);
    json_array_extend(array, more);
}

static void add_to_build(const BuildSettings *settings, json_t *build)
{
    json_t *kept = json_array(), *edits = json_array(), *trials = json_array();
    for (int i = 0; i < settings->kept.count; i++) {
        const BuildSetting *setting = &settings->kept.items[i];
        json_array_append_new(kept, json_pack("{ss so so ss}", "name", setting->name, "flags",
                                              report_texts_json(&setting->flags), "environment",
                                              report_texts_json(&setting->environment), "cost",
                                              setting->cost));
    }
    for (int i = 0; i < settings->edits.count; i++) {
        const BuildEdit *edit = &settings->edits.items[i];
        json_array_append_new(edits, json_pack("{so so so}", "file", text_or_null(edit->file),
                                               "where", json_text(edit->where), "lines",
                                               report_texts_json(&edit->lines)));
    }
    for (int i = 0; i < settings->trials.count; i++) {
        const SettingsTrial *trial = &settings->trials.items[i];
        json_array_append_new(
            trials, json_pack("{so so so}", "settings", report_texts_json(&trial->names), "speedup",
                              trial->failure ? json_null() : json_real(trial->ratio), "detail",
                              text_or_null(trial->failure)));
    }
    extend(json_object_get(build, "flags"), &settings->flags);
    extend(json_object_get(build, "environment"), &settings->environment);
    json_object_update_new(build,
                           json_pack("{sf so so so so}", "largest_difference",
                                     settings->moved.relative, "settings", kept, "edits", edits,
                                     "trials", trials, "reason", text_or_null(settings->why_none)));
}

void report_settings_json(const Job *job, json_t *result)
{
    add_to_build(&job->settings, json_object_get(result, "build"));
    json_t *offers = json_array();
    for (int i = 0; i < job->offers.count; i++) {
        const Offer *offer = &job->offers.items[i];
        json_array_append_new(offers, json_pack("{ss so sf}", "option", offer->option, "speedup",
                                                report_speedup_json(&offer->speedup),
                                                "largest_difference", offer->largest_difference));
    }
    const Speedup *together =
        job->settings.kept.count > 0 ? &job->settings.together : &job->result.speedup;
    json_object_update_new(result, json_pack("{so so}", "speedup_with_build",
                                             report_speedup_json(together), "offers", offers));
}
