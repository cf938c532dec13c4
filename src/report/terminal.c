/* The summary on the terminal. */
#include "report/hunks.h"
#include "report/report.h"

#include "base/files.h"
#include "report/fdo/fdo.h"
#include "report/profile/bounds.h"
#include "report/profile/calls.h"
#include "report/settings.h"
#include "report/words.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 100, MOST_STEPS = 8, MOST_NESTS = 5, MOST_REST = 3 };
enum { MOST_CHECKS = 3, MOST_TRIED = 4, SCREEN_LINES = 40 };

/* How much the summary shows. */
typedef struct {
    int nests, checks;
    bool shows_wrappers; /* unchanged nests whose time is all in others */
} Detail;

/* Below this share a nest that was left alone is only counted. */
static const double WORTH_A_LINE = 0.015;

static const double WORTH_A_CAUSE = 0.05;

void report_print_item(FILE *out, const char *lead, const char *text)
{
    int indent = (int)strlen(lead), column = indent;
    fputs(lead, out);
    for (const char *word = text + strspn(text, " \n"); *word; word += strspn(word, " \n")) {
        int length = (int)strcspn(word, " \n");
        if (column > indent && column + 1 + length > WIDTH)
            column = fprintf(out, "\n%*s", indent, "") - 1;
        column += fprintf(out, "%s%.*s", column > indent ? " " : "", length, word);
        word += length;
    }
    fputc('\n', out);
}

void report_print_list(FILE *out, const char *heading, const StringList *items)
{
    if (items->count > 0)
        fprintf(out, "\n%s\n", heading);
    for (int i = 0; i < items->count; i++)
        report_print_item(out, "  - ", items->items[i]);
}

static bool is_worth_a_line(const HotNest *hot)
{
    /* A recipe may name a nest that has no share. */
    const double share = survey_region_share(hot);
    return share >= WORTH_A_LINE || hot_is_changed(hot) || (hot->result && share == 0);
}

/* Shares that hold others add up to more than the whole. */
static void print_overlap(const HotNest *hot, FILE *out)
{
    const double others = survey_region_share(hot) - hot->share;
    if (others >= WORTH_A_LINE)
        fprintf(out, "          includes %.1f%% in nests and libraries that it holds or calls\n",
                100 * others);
}

static const char *join_some(Arena *arena, const StringList *items, int most)
{
    GString *text = arena_string(arena);
    for (int i = 0; i < MIN(items->count, most); i++)
        g_string_append_printf(text, "%s%s", i > 0 ? "; " : "", items->items[i]);
    if (items->count > most)
        g_string_append_printf(text, "; and %d more", items->count - most);
    return text->str;
}

static void print_bounds(const char *bounds, FILE *out)
{
    if (bounds)
        report_print_item(out, "          bound by: ", bounds);
}

/* A lesser variant may have been tried because the better ones were refused. */
static void print_attempts(Arena *arena, const HotNest *hot, FILE *out)
{
    const StringList tried = hot_tried(arena, hot);
    if (tried.count > 1)
        report_print_item(out, "          tried: ", join_some(arena, &tried, MOST_TRIED));
    const Refusal *refusal = hot_obstacle(arena, hot);
    if (!hot->result || !refusal || strstr(hot_reason(hot), refusal->message))
        return;
    report_print_item(out, "          in the way: ",
                      arena_printf(arena, "%s:%d: %s", refusal->span.source->path,
                                   span_line(refusal->span), refusal->message));
}

static void print_nest(Arena *arena, const Job *job, const HotNest *hot, FILE *out)
{
    static const char indent[] = "          ";
    fprintf(out, "  %5.1f%%  %s in %s: ", 100 * survey_region_share(hot),
            words_place(arena, hot->nest.span), diagnosis_routine(&job->survey, hot));
    if (!hot_is_changed(hot)) {
        fputs("unchanged\n", out);
        print_overlap(hot, out);
        print_bounds(bounds_describe_nest(arena, &job->survey, hot, &job->result.peaks), out);
        report_print_item(out, indent, hot_reason(hot));
        print_attempts(arena, hot, out);
        return;
    }
    const StringList steps = hot_steps(arena, hot);
    fprintf(out, "%.2fx faster\n", hot->result->speedup.ratio);
    print_overlap(hot, out);
    report_print_item(out, indent, join_some(arena, &steps, MOST_STEPS));
}

static void print_rest(Arena *arena, const Survey *survey, FILE *out)
{
    for (int i = 0; i < MIN(survey->rest.count, MOST_REST); i++) {
        const HotRest *rest = &survey->rest.items[i];
        if (rest->share < WORTH_A_LINE)
            break;
        fprintf(out, "  %5.1f%%  %s, outside any nest\n", 100 * rest->share, rest->name);
        const Diagnosis diagnosis = diagnosis_of_rest(arena, survey, rest);
        if (rest->share >= WORTH_A_CAUSE)
            print_bounds(bounds_describe(arena, &diagnosis, NULL), out);
    }
}

static void print_hidden(Arena *arena, const Survey *survey, const bool *is_hidden, FILE *out)
{
    int hidden = 0, changed = 0;
    double share = 0;
    for (int i = 0; i < survey->nests.count; i++) {
        hidden += is_hidden[i];
        changed += is_hidden[i] && hot_is_changed(&survey->nests.items[i]);
        share += is_hidden[i] ? survey->nests.items[i].share : 0;
    }
    if (hidden == 0)
        return;
    const Diagnosis diagnosis = diagnosis_of_nests(arena, survey, is_hidden);
    const char *cause = share >= WORTH_A_CAUSE ? bounds_first(&diagnosis) : NULL;
    fprintf(out, "  %5.1f%%  %d other %s, %s%s%s\n", 100 * share, hidden,
            hidden == 1 ? "nest" : "nests",
            changed > 0 ? arena_printf(arena, "%d changed", changed) : "unchanged",
            cause ? "; bound most by " : "", cause ? cause : "");
}

/* The hottest few; the page has all. */
static void print_nests(Arena *arena, const Job *job, Detail detail, FILE *out)
{
    const Survey *survey = &job->survey;
    bool *is_hidden = ARENA_ARRAY(arena, bool, survey->nests.count + 1);
    if (survey->nests.count + survey->rest.count > 0)
        fprintf(out, "\nWhere the time was%s\n", survey->is_guessed ? " (a guess)" : "");
    for (int i = 0, shown = 0; i < survey->nests.count; i++) {
        const HotNest *hot = &survey->nests.items[i];
        const bool is_wrapper = !hot_is_changed(hot) && hot->share < WORTH_A_LINE;
        is_hidden[i] = shown == detail.nests || !is_worth_a_line(hot) ||
                       (is_wrapper && !detail.shows_wrappers);
        shown += !is_hidden[i];
        if (!is_hidden[i])
            print_nest(arena, job, hot, out);
    }
    print_hidden(arena, survey, is_hidden, out);
    print_rest(arena, survey, out);
}

static bool is_about_a_nest(const TuneResult *result, const char *check)
{
    for (int i = 0; i < result->nests.count; i++) {
        const char *name = result->nests.items[i].nest.name;
        if (g_str_has_prefix(check, name) && check[strlen(name)] == ':')
            return true;
    }
    return false;
}

static void print_checks(Arena *arena, const TuneResult *result, int most, FILE *out)
{
    int nests = 0;
    for (int i = 0; i < result->checks.count; i++)
        nests += is_about_a_nest(result, result->checks.items[i]);
    StringList checks = {0};
    if (nests > most)
        VECTOR_PUSH(
            arena, &checks,
            arena_printf(arena, "what each of %d nests writes, as the report lists", nests));
    for (int i = 0; i < result->checks.count; i++)
        if (nests <= most || !is_about_a_nest(result, result->checks.items[i]))
            VECTOR_PUSH(arena, &checks, result->checks.items[i]);
    report_print_list(out, "Checked", &checks);
}

static void print_next_step(const Report *report, FILE *out)
{
    Arena *arena = report->arena;
    fprintf(out, "\nReport: %s\n", path_join(arena, report->folder, "report.html"));
    if (report->is_in_place) {
        for (int i = 0; i < report->changes.count; i++)
            fprintf(out, "Changed in place: %s\n", report->changes.items[i].file->path);
    } else if (report->changes.count > 0) {
        const char *root = project_root(report->job->project);
        Command patch = strcmp(root, ".") == 0
                            ? process_command(arena, "patch", "-p1", NULL)
                            : process_command(arena, "patch", "-d", root, "-p1", NULL);
        patch.input = path_join(arena, report->folder, "changes.patch");
        fprintf(out, "Apply:  %s\n", process_describe(arena, &patch));
    }
    for (int i = 0; i < report->commands.count; i++)
        fprintf(out, "Build:  %s\n", report->commands.items[i]);
}

static void print_summary(const Report *report, Detail detail, FILE *out)
{
    Arena *arena = report->arena;
    const Job *job = report->job;
    fprintf(out, "%s\n", words_headline(arena, job));
    report_print_item(out, "", words_verdict(arena, job));
    print_nests(arena, job, detail, out);
    report_print_hunks(report, detail.nests, out);
    StringList needs = words_needs(arena, &job->result);
    report_print_list(out, "Build and run it with", &needs);
    report_settings_text(arena, job, out);
    print_checks(arena, &job->result, detail.checks, out);
    report_print_list(out, "Bear in mind", &job->result.assumptions);
    if (report->fdo) {
        fputs("\nThen, with compiler feedback: ", out);
        report_fdo_text(arena, report->fdo, out);
    }
    const StringList steps = words_next_steps(arena, job);
    report_print_list(out, "What to do next", &steps);
    print_next_step(report, out);
}

static int count_lines(const Report *report, Detail detail)
{
    char *text = NULL;
    size_t size = 0;
    FILE *memory = open_memstream(&text, &size);
    print_summary(report, detail, memory);
    fclose(memory);
    int lines = 0;
    for (size_t i = 0; i < size; i++)
        lines += text[i] == '\n';
    free(text);
    return lines;
}

void report_print(const Report *report, FILE *out)
{
    static const Detail details[] = {{MOST_NESTS, MOST_CHECKS, true},
                                     {MOST_NESTS, 1, false},
                                     {4, 1, false},
                                     {3, 1, false},
                                     {2, 1, false},
                                     {1, 1, false}};
    size_t level = 0;
    while (level + 1 < G_N_ELEMENTS(details) && count_lines(report, details[level]) > SCREEN_LINES)
        level++;
    print_summary(report, details[level], out);
}

void report_remarks(const Job *job, Diag *diag)
{
    for (int i = 0, told = 0; i < job->survey.nests.count; i++) {
        const HotNest *hot = &job->survey.nests.items[i];
        if (!hot_reason(hot) || (hot->is_planned && !hot->result) || !is_worth_a_line(hot) ||
            (told++ >= MOST_NESTS && survey_region_share(hot) < WORTH_A_CAUSE))
            continue;
        if (hot->result || !hot->nest.refusal)
            diag_remark(diag, hot->nest.span, "unchanged: %s",
                        hot_reason_and_cause(job->arena, &job->survey, hot));
        Refusals refusals = hot_refusals(job->arena, hot);
        for (int j = 0; j < refusals.count; j++) {
            const Refusal *refusal = refusals.items[j];
            diag_remark(diag, refusal->span.source ? refusal->span : hot->nest.span, "%s [%s]",
                        refusal->message, refusal->code);
        }
    }
}

static void print_trips(const LoopTrips *loop, FILE *out)
{
    fprintf(out, "          %*s%s%sline %d: ", 2 * loop->depth, "",
            loop->counter ? loop->counter : "", loop->counter ? ", " : "", loop->line);
    if (loop->entries == 0)
        fputs("never started\n", out);
    else
        fprintf(out, "%.6g trips, started %" PRId64 " %s\n",
                (double)loop->iterations / (double)loop->entries, loop->entries,
                loop->entries == 1 ? "time" : "times");
}

static void print_values(const HotNest *hot, FILE *out)
{
    static const double usual = 0.9;
    int printed = 0;
    for (int i = 0; i < hot->values.count; i++) {
        const CommonValue *value = &hot->values.items[i];
        if (value->share >= usual)
            fprintf(out, "%s%s = %" PRId64, printed++ ? ", " : "          usually ",
                    value->variable->name, value->value);
    }
    if (printed > 0)
        fputc('\n', out);
}

void report_print_survey(Arena *arena, const Survey *survey, FILE *out)
{
    fprintf(out, "%s, %d samples%s\n\n", words_seconds(arena, survey->seconds), survey->samples,
            survey->is_guessed ? ": too few, so the shares are guesses" : "");
    for (int i = 0; i < survey->nests.count; i++) {
        const HotNest *hot = &survey->nests.items[i];
        fprintf(out, "  %5.1f%%  %s in %s: could gain at most %.3gx\n",
                100 * survey_region_share(hot), words_place(arena, hot->nest.span),
                diagnosis_routine(survey, hot), survey_ceiling(survey_region_share(hot)));
        print_overlap(hot, out);
        print_bounds(bounds_describe_nest(arena, survey, hot, &survey->peaks), out);
        for (int j = 0; j < hot->loops.count; j++)
            print_trips(&hot->loops.items[j], out);
        print_values(hot, out);
        if (hot->nest.refusal)
            report_print_item(out, "          cannot be tuned: ", hot->nest.refusal->message);
    }
    print_rest(arena, survey, out);
    calls_print(arena, &survey->paths, out);
}
