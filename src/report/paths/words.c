/* What the terminal and the page both say of a path profile. */
#include "report/paths/paths.h"

#include "profile/paths/patterns.h"

#include <inttypes.h>
#include <stdlib.h>

static void append_on_one_line(GString *out, const char *text)
{
    for (; *text; text++)
        if (!g_ascii_isspace(*text) || !g_ascii_isspace(text[1]))
            g_string_append_c(out, g_ascii_iscntrl(*text) ? ' ' : *text);
}

const char *report_path_words(Arena *arena, const PathRoutine *routine, const PathCount *path)
{
    const Cfg *graph = routine->numbering->graph;
    GString *words = arena_string(arena);
    int last = 0;
    for (int i = 0; i < path->edges.count; i++) {
        const CfgEdge *edge = &graph->edges.items[path->edges.items[i]];
        const IntList *lines = &graph->blocks.items[edge->from].lines;
        for (int j = 0; j < lines->count; last = lines->items[j++])
            if (lines->items[j] != last)
                g_string_append_printf(words, " %d", lines->items[j]);
        if (edge->outcome) {
            g_string_append(words, " (");
            append_on_one_line(words, edge->test ? edge->test : "");
            g_string_append(words, edge->test ? ": " : "");
            append_on_one_line(words, edge->outcome);
            g_string_append(words, ")");
        }
        if (edge->to == CFG_EXIT)
            g_string_append(words, " exit");
    }
    return words->str + (words->len > 0);
}

static const char *plural(int64_t count)
{
    return count == 1 ? "" : "s";
}

const char *report_sequence_words(Arena *arena, const PathCounts *counts, const Sequence *sequence)
{
    GString *words = arena_string(arena);
    uint32_t numbers[FOREST_LONGEST] = {0};
    sequence_paths(sequence, numbers);
    for (int i = 0; i < sequence->length; i++)
        g_string_append_printf(words, "%sp%d", i ? " " : "",
                               counts_path(counts, numbers[i])->rank + 1);
    return words->str;
}

const char *report_paths_totals(Arena *arena, const PathCounts *counts)
{
    return arena_printf(arena, "%" PRId64 " call%s, %" PRId64 " path%s, %d distinct", counts->calls,
                        plural(counts->calls), counts->totals[1], plural(counts->totals[1]),
                        counts->paths.count);
}

static void note_lines(Arena *arena, StringList *notes, const char *what, const IntList *lines)
{
    GString *note = g_string_append(arena_string(arena), what);
    enum { MOST_LINES = 10 };
    for (int i = 0; i < MIN(lines->count, MOST_LINES); i++)
        g_string_append_printf(note, "%s%d", i ? ", " : " ", lines->items[i]);
    if (lines->count > MOST_LINES)
        g_string_append_printf(note, " and %d more", lines->count - MOST_LINES);
    if (lines->count)
        VECTOR_PUSH(arena, notes, note->str);
}

static void note_loop(Arena *arena, StringList *notes, const LoopPattern *loop)
{
    const char *usual = loop->usual_share > 0 && loop->entries > 1
                            ? arena_printf(arena, "; %d in %.0f%% of the starts", loop->usual_trips,
                                           100 * loop->usual_share)
                            : "";
    VECTOR_PUSH(arena, notes,
                arena_printf(arena,
                             "loop at line %d: %" PRId64 " start%s, %" PRId64 " iteration%s%s",
                             loop->line, loop->entries, plural(loop->entries), loop->iterations,
                             plural(loop->iterations), usual));
    for (int i = 0; i < loop->branches.count; i++) {
        const BranchPattern *branch = &loop->branches.items[i];
        const double run = patterns_mean_run(loop, branch);
        if (branch->pattern)
            VECTOR_PUSH(arena, notes,
                        arena_printf(arena, "branch at line %d: repeats %s, %.0f%% of the time",
                                     branch->line, branch->pattern, 100 * branch->regularity));
        else if (patterns_has_runs(loop, branch) && branch->changes > 0)
            VECTOR_PUSH(arena, notes,
                        arena_printf(
                            arena, "branch at line %d: goes one way for %.0f iterations on average",
                            branch->line, run));
    }
}

StringList report_paths_notes(Arena *arena, const PathEntry *entry)
{
    const PathRoutine *routine = entry->routine;
    const int64_t unfinished = entry->counts->unfinished;
    StringList notes = {0};
    if (routine->lost)
        VECTOR_PUSH(arena, &notes,
                    "incomplete: memory reached its cap, so these counts are lower bounds");
    if (unfinished)
        VECTOR_PUSH(arena, &notes,
                    arena_printf(arena,
                                 "%" PRId64
                                 " call%s ended in the middle of a path, which is not counted",
                                 unfinished, plural(unfinished)));
    note_lines(arena, &notes, "it has too many paths, so they are cut at line",
               &routine->numbering->cuts);
    note_lines(arena, &notes, "paths do not show the branches within line", &routine->unsplit);
    const LoopPatterns loops = patterns_find(arena, routine, entry->counts);
    for (int i = 0; i < loops.count; i++)
        note_loop(arena, &notes, &loops.items[i]);
    return notes;
}

SequenceList report_paths_hottest(Arena *arena, const PathEntry *entry, int top)
{
    const PathCounts *counts = entry->counts;
    int length = entry->routine->forest->k;
    while (length > 1 && !counts->totals[length])
        length--;
    SequenceList hottest = {0};
    for (int i = 0; i < counts->sequences.count && hottest.count < top && length > 1; i++)
        if (counts->sequences.items[i]->length == length)
            VECTOR_PUSH(arena, &hottest, counts->sequences.items[i]);
    return hottest;
}

const bool *report_paths_shown(Arena *arena, const PathCounts *counts,
                               const SequenceList *sequences, int top)
{
    bool *is_shown = ARENA_ARRAY(arena, bool, counts->paths.count + 1);
    for (int i = 0; i < MIN(top, counts->paths.count); i++)
        is_shown[i] = true;
    for (int i = 0; i < sequences->count; i++)
        for (const Sequence *part = sequences->items[i]; part->length; part = part->parent)
            is_shown[counts_path(counts, part->path)->rank] = true;
    return is_shown;
}

static int busiest_first(const void *a, const void *b)
{
    const PathEntry *left = a, *right = b;
    if (left->counts->totals[1] != right->counts->totals[1])
        return left->counts->totals[1] > right->counts->totals[1] ? -1 : 1;
    return (int)(left->routine - right->routine);
}

int64_t report_paths_total(const PathEntries *entries)
{
    int64_t total = 0;
    for (int i = 0; i < entries->count; i++)
        total += entries->items[i].counts->totals[1];
    return total;
}

PathEntries report_paths_entries(Arena *arena, const PathProfile *profile)
{
    PathEntries entries = {0};
    for (int i = 0; i < profile->routines.count; i++) {
        const PathRoutine *routine = &profile->routines.items[i];
        const PathCounts *counts = routine->skipped ? NULL : counts_derive(arena, routine);
        if (counts && (counts->calls || routine->lost))
            VECTOR_PUSH(arena, &entries, (PathEntry){routine, counts});
    }
    if (entries.count)
        qsort(entries.items, (size_t)entries.count, sizeof(PathEntry), busiest_first);
    return entries;
}
