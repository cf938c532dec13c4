/* The parts of a patch that can be taken or left. They are read from the patched text's own marks.
 */
#include "report/hunks.h"

#include "base/json.h"
#include "patch/revert.h"
#include "report/diff.h"

#include <stdlib.h>
#include <string.h>

static int lines_added(const char *patch)
{
    int count = -1; /* for the line that names the file */
    for (const char *at = patch; (at = strstr(at, "\n+")); at++)
        count++;
    return count;
}

static void add_gain(const Job *job, const Source *source, ReportHunk *hunk)
{
    for (int i = 0; i < job->survey.nests.count; i++) {
        const HotNest *hot = &job->survey.nests.items[i];
        const Span span = hot->nest.span;
        if (!hot->result || !hot->result->is_kept || span.source != source ||
            span_last_line(span) < hunk->line || span_line(span) > hunk->last_line ||
            hot->result->speedup.ratio <= 0)
            continue;
        hunk->speedup = hot->result->speedup.ratio;
        hunk->saved +=
            (hot->result->nest.is_judged_by_runs ? 1 : MAX(hot->share, hot->inclusive_share)) *
            (1 - (1 / hunk->speedup));
    }
}

static const char *add_hunks(Report *report, const Change *change)
{
    Arena *arena = report->arena;
    const char *path = change->file->patch_path, *problem = NULL;
    const Source *old = job_source(report->job, change->file->path);
    const PatchMarks before = marks_scan(arena, old);
    const PatchMarks marks =
        marks_scan(arena, source_new(arena, path, change->after, (int)strlen(change->after)));
    if (marks.damage)
        return NULL;
    bool *is_new = ARENA_ARRAY(arena, bool, marks.hunks.count);
    for (int i = 0; i < marks.hunks.count; i++)
        is_new[i] = !marks_find(&before, marks.hunks.items[i].name);
    const Reverted plain = revert_hunks(arena, &marks, is_new, false);
    for (int i = 0; i < marks.hunks.count && !problem; i++) {
        if (!is_new[i])
            continue;
        is_new[i] = false;
        const Source *alone = revert_hunks(arena, &marks, is_new, false).source;
        is_new[i] = true;
        GString *patch = arena_string(arena);
        problem = diff_append(arena, project_scratch(report->job->project), path, old->text,
                              alone->text, patch);
        ReportHunk hunk = {marks.hunks.items[i].name, path,
                           span_line(plain.plain[i]), span_last_line(plain.plain[i]),
                           .patch = patch->str,       .lines_added = lines_added(patch->str)};
        add_gain(report->job, old, &hunk);
        VECTOR_PUSH(arena, &report->hunks, hunk);
    }
    return problem;
}

static int by_gain(const void *a, const void *b)
{
    const ReportHunk *left = a, *right = b;
    return left->saved != right->saved ? (left->saved < right->saved) - (left->saved > right->saved)
                                       : strcmp(left->name, right->name);
}

const char *report_find_hunks(Report *report)
{
    const char *problem = NULL;
    for (int i = 0; i < report->changes.count && !problem; i++)
        problem = add_hunks(report, &report->changes.items[i]);
    if (report->hunks.count > 1)
        qsort(report->hunks.items, (size_t)report->hunks.count, sizeof(ReportHunk), by_gain);
    return problem;
}

const char *report_hunk_path(Arena *arena, const Report *report, const ReportHunk *hunk)
{
    int earlier = 0; /* of the same name, in other files */
    for (const ReportHunk *other = report->hunks.items; other < hunk; other++)
        earlier += g_ascii_strcasecmp(other->name, hunk->name) == 0;
    return earlier ? arena_printf(arena, "hunks/%s-%d.patch", hunk->name, earlier + 1)
                   : arena_printf(arena, "hunks/%s.patch", hunk->name);
}

void report_print_hunks(const Report *report, int most, FILE *out)
{
    if (report->hunks.count == 0)
        return;
    fputs(report->hunks.count == 1
              ? "\nThe patch\n"
              : "\nThe patch; `whet revert --only NAME` takes one part out again\n",
          out);
    for (int i = 0; i < MIN(report->hunks.count, most); i++) {
        const ReportHunk *hunk = &report->hunks.items[i];
        fprintf(out, "  %s: %s:%d, adds %d lines", hunk->name, hunk->file, hunk->line,
                hunk->lines_added);
        if (hunk->speedup > 0)
            fprintf(out, ", saves %.1f%% of the time", 100 * hunk->saved);
        fputc('\n', out);
    }
    if (report->hunks.count > most)
        fprintf(out, "  and %d more, which result.json lists\n", report->hunks.count - most);
}

json_t *report_hunks_json(const Report *report)
{
    json_t *list = json_array();
    for (int i = 0; i < report->hunks.count; i++) {
        const ReportHunk *hunk = &report->hunks.items[i];
        const bool is_timed = hunk->speedup > 0;
        json_array_append_new(
            list, json_pack("{so so si si si so? so? so}", "name", json_text(hunk->name), "file",
                            json_text(hunk->file), "line", hunk->line, "last_line", hunk->last_line,
                            "lines_added", hunk->lines_added, "speedup",
                            is_timed ? json_real(hunk->speedup) : NULL, "saved",
                            is_timed ? json_real(hunk->saved) : NULL, "patch",
                            json_text(report_hunk_path(report->arena, report, hunk))));
    }
    return list;
}
