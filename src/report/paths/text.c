/* A path profile on the terminal. */
#include "report/paths/paths.h"

#include <inttypes.h>

static void print_sequences(Arena *arena, const PathCounts *counts, const SequenceList *sequences,
                            FILE *out)
{
    if (sequences->count)
        fprintf(out, "  %12s %6s %8s  sequence of %d\n", "count", "share", "lift",
                sequences->items[0]->length);
    for (int i = 0; i < sequences->count; i++) {
        const Sequence *sequence = sequences->items[i];
        fprintf(out, "  %12" PRId64 " %5.1f%% %7.3gx  %s\n", sequence->count,
                100 * counts_share(counts, sequence), counts_lift(counts, sequence),
                report_sequence_words(arena, counts, sequence));
    }
}

static void print_routine(Arena *arena, const PathEntry *entry, int top, FILE *out)
{
    const PathRoutine *routine = entry->routine;
    const PathCounts *counts = entry->counts;
    fprintf(out, "%s:%d: %s: %s\n", routine->file, routine->line, routine->name,
            report_paths_totals(arena, counts));
    const StringList notes = report_paths_notes(arena, entry);
    for (int i = 0; i < notes.count; i++)
        fprintf(out, "  %s\n", notes.items[i]);
    const SequenceList hottest = report_paths_hottest(arena, entry, top);
    const bool *is_shown = report_paths_shown(arena, counts, &hottest, top);
    print_sequences(arena, counts, &hottest, out);
    if (counts->paths.count)
        fprintf(out, "  %12s %6s %8s  lines and branches\n", "count", "share", "path");
    for (int i = 0; i < counts->paths.count; i++) {
        const PathCount *path = counts->paths.items[i];
        if (is_shown[i])
            fprintf(out, "  %12" PRId64 " %5.1f%% %8s  %s\n", path->count,
                    100 * (double)path->count / (double)counts->totals[1],
                    arena_printf(arena, "p%d", i + 1), report_path_words(arena, routine, path));
    }
}

void report_paths_text(Arena *arena, const PathProfile *profile, int top, FILE *out)
{
    const PathEntries entries = report_paths_entries(arena, profile);
    if (entries.count == 0)
        fputs("No routine that was counted has run.\n", out);
    for (int i = 0; i < entries.count; i++) {
        fputs(i ? "\n" : "", out);
        print_routine(arena, &entries.items[i], top, out);
    }
}
