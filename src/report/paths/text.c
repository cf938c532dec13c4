/* A path profile on the terminal. */
#include "report/paths/paths.h"

#include "report/report.h"

#include <inttypes.h>

enum { MOST_ROUTINES = 5, MOST_NOTES = 8 };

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

static void print_routine(Arena *arena, const PathEntry *entry, int top, bool is_named, FILE *out)
{
    const PathRoutine *routine = entry->routine;
    const PathCounts *counts = entry->counts;
    fprintf(out, "%s:%d: %s: %s\n", routine->file, routine->line, routine->qualified_name,
            report_paths_totals(arena, counts));
    const StringList notes = report_paths_notes(arena, entry);
    const int told = is_named ? notes.count : MIN(notes.count, MOST_NOTES);
    for (int i = 0; i < told; i++)
        fprintf(out, "  %s\n", notes.items[i]);
    if (told < notes.count)
        fprintf(out, "  and %d more, which --routine shows\n", notes.count - told);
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

static void print_overview(Arena *arena, const PathEntries *entries, FILE *out)
{
    const int64_t total = report_paths_total(entries);
    fprintf(out, "%" PRId64 " path%s in %d routine%s\n", total, total == 1 ? "" : "s",
            entries->count, entries->count == 1 ? "" : "s");
    for (int i = 0; i < MIN(entries->count, MOST_ROUTINES) && entries->count > 1; i++) {
        const PathEntry *entry = &entries->items[i];
        fprintf(out, "  %5.1f%%  %s (%s:%d)\n",
                100 * (double)entry->counts->totals[1] / (double)MAX(total, 1),
                entry->routine->qualified_name, entry->routine->file, entry->routine->line);
    }
    const StringList conclusions = report_paths_conclusions(arena, entries);
    report_print_list(out, "What the paths show", &conclusions);
}

void report_paths_text(Arena *arena, const PathProfile *profile, int top, FILE *out)
{
    const PathEntries entries = report_paths_entries(arena, profile);
    if (entries.count == 0) {
        fputs("No routine that was counted has run.\n", out);
        return;
    }
    print_overview(arena, &entries, out);
    const bool is_named = profile->options.routines.count > 0;
    const int shown = is_named ? entries.count : MIN(entries.count, MOST_ROUTINES);
    for (int i = 0; i < shown; i++) {
        fputc('\n', out);
        print_routine(arena, &entries.items[i], top, is_named, out);
    }
    if (shown < entries.count)
        fprintf(out, "\nAnd %d more; --routine NAME shows one, and --html or --json all.\n",
                entries.count - shown);
}
