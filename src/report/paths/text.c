/* A path profile on the terminal. */
#include "report/paths/paths.h"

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

static void print_lines(const char *what, const IntList *lines, FILE *out)
{
    for (int i = 0; i < lines->count; i++)
        fprintf(out, "%s%s%d%s", i ? "" : what, i ? ", " : " ", lines->items[i],
                i + 1 == lines->count ? "\n" : "");
}

static void print_heading(const PathRoutine *routine, const PathCounts *counts, FILE *out)
{
    fprintf(out, "%s:%d: %s: %" PRId64 " call%s, %" PRId64 " path%s, %d distinct\n", routine->file,
            routine->line, routine->name, counts->calls, plural(counts->calls), counts->totals[1],
            plural(counts->totals[1]), counts->paths.count);
    if (routine->lost)
        fputs("  incomplete: memory reached its cap, so these counts are lower bounds\n", out);
    if (counts->unfinished)
        fprintf(out, "  %" PRId64 " call%s ended in the middle of a path, which is not counted\n",
                counts->unfinished, plural(counts->unfinished));
    print_lines("  it has too many paths, so they are cut at line", &routine->numbering->cuts, out);
    print_lines("  paths do not show the branches within line", &routine->unsplit, out);
    for (int i = 0; i < counts->loops.count; i++) {
        const LoopCount *loop = &counts->loops.items[i];
        if (loop->entries)
            fprintf(out, "  loop at line %d: %" PRId64 " start%s, %" PRId64 " iteration%s\n",
                    loop->line, loop->entries, plural(loop->entries), loop->iterations,
                    plural(loop->iterations));
    }
}

/* Marks the paths that it names. */
static void print_sequences(const PathCounts *counts, int length, int top, bool *is_named,
                            FILE *out)
{
    fprintf(out, "  %12s %6s %8s  sequence of %d\n", "count", "share", "lift", length);
    for (int i = 0, shown = 0; i < counts->sequences.count && shown < top; i++) {
        const Sequence *sequence = counts->sequences.items[i];
        if (sequence->length != length)
            continue;
        uint32_t numbers[FOREST_LONGEST] = {0};
        sequence_paths(sequence, numbers);
        fprintf(out, "  %12" PRId64 " %5.1f%% %7.3gx ", sequence->count,
                100 * counts_share(counts, sequence), counts_lift(counts, sequence));
        for (int j = 0; j < length; j++) {
            int rank = counts_path(counts, numbers[j])->rank;
            is_named[rank] = true;
            fprintf(out, " p%d", rank + 1);
        }
        fputc('\n', out);
        shown++;
    }
}

static void print_routine(Arena *arena, const PathRoutine *routine, const PathCounts *counts,
                          int top, FILE *out)
{
    print_heading(routine, counts, out);
    int length = routine->forest->k;
    while (length > 1 && !counts->totals[length])
        length--;
    bool *is_named = ARENA_ARRAY(arena, bool, counts->paths.count + 1);
    if (length > 1)
        print_sequences(counts, length, top, is_named, out);
    if (counts->paths.count)
        fprintf(out, "  %12s %6s %8s  lines and branches\n", "count", "share", "path");
    for (int i = 0; i < counts->paths.count; i++) {
        const PathCount *path = counts->paths.items[i];
        if (i < top || is_named[i])
            fprintf(out, "  %12" PRId64 " %5.1f%% %8s  %s\n", path->count,
                    100 * (double)path->count / (double)counts->totals[1],
                    arena_printf(arena, "p%d", i + 1), report_path_words(arena, routine, path));
    }
}

typedef struct {
    const PathRoutine *routine;
    const PathCounts *counts;
} Entry;

static int busiest_first(const void *a, const void *b)
{
    const Entry *left = a, *right = b;
    if (left->counts->totals[1] != right->counts->totals[1])
        return left->counts->totals[1] > right->counts->totals[1] ? -1 : 1;
    return (int)(left->routine - right->routine);
}

void report_paths_text(Arena *arena, const PathProfile *profile, int top, FILE *out)
{
    VECTOR(Entry) entries = {0};
    for (int i = 0; i < profile->routines.count; i++) {
        const PathRoutine *routine = &profile->routines.items[i];
        const PathCounts *counts = routine->skipped ? NULL : counts_derive(arena, routine);
        if (counts && (counts->calls || routine->lost))
            VECTOR_PUSH(arena, &entries, (Entry){routine, counts});
    }
    if (entries.count)
        qsort(entries.items, (size_t)entries.count, sizeof(Entry), busiest_first);
    else
        fputs("No routine that was counted has run.\n", out);
    for (int i = 0; i < entries.count; i++) {
        fputs(i ? "\n" : "", out);
        print_routine(arena, entries.items[i].routine, entries.items[i].counts, top, out);
    }
}
