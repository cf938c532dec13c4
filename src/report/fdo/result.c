/* The result of a feedback job in words. */
#include "report/fdo/fdo.h"

#include "report/page.h"
#include "report/report.h"
#include "report/words.h"

static const char *headline(Arena *arena, const FdoResult *result)
{
    if (result->is_kept)
        return arena_printf(arena, "%.2fx faster", result->speedup.ratio);
    if (result->speedup.runs > 0)
        return "No gain";
    return result->flags.count > 0 ? "Profile written, but not timed" : "Profile rectified";
}

static const char *verdict(Arena *arena, const FdoResult *result)
{
    const Speedup *speedup = &result->speedup;
    if (speedup->runs == 0)
        return arena_printf(arena, "It is in %s.", result->folder);
    return arena_printf(arena, "From %s to %s (95%% interval %.2fx to %.2fx, %d interleaved runs).",
                        words_seconds(arena, speedup->before), words_seconds(arena, speedup->after),
                        speedup->low, speedup->high, speedup->runs);
}

static const char *source_of(Arena *arena, const FdoResult *result)
{
    const Collection *collection = &result->collection;
    switch (collection->collector) {
    case COLLECT_BURSTY:
    case COLLECT_UNIFORM:
        return arena_printf(arena, "%s counters at a rate of %g",
                            collector_names[collection->collector], collection->rate);
    case COLLECT_TIMER:
        return arena_printf(arena, "%d %s samples", result->samples,
                            collection->event ? collection->event : "timer");
    case COLLECT_EXACT:
        return "exact counters";
    case COLLECT_USUAL:
        return ".gcda files";
    }
    UNREACHABLE();
}

static void add_errors(Arena *arena, StringList *lines, const char *kind, int count,
                       const char *what, bool is_repaired)
{
    const char *end = is_repaired ? ", repaired" : ", left as they are";
    VECTOR_PUSH(arena, lines,
                arena_printf(arena, "%s: %d %s%s", kind, count, what, count ? end : ""));
}

static StringList profile_lines(Arena *arena, const FdoResult *result)
{
    StringList lines = {0};
    VECTOR_PUSH(arena, &lines,
                arena_printf(arena, "for %s, of %d routines, from %s", result->compiler,
                             result->routines, source_of(arena, result)));
    if (result->groups > 0)
        VECTOR_PUSH(arena, &lines,
                    arena_printf(arena, "%d groups of equal counters were learnt", result->groups));
    add_errors(arena, &lines, "zero-count", result->found.zero_count,
               "arcs that may have run unseen", result->repairs.zero_count);
    add_errors(arena, &lines, "inconsistency", result->found.inconsistent,
               "places where the counts do not add up", result->repairs.inconsistency);
    add_errors(arena, &lines, "misranking", result->found.misranked,
               "branches that noise may have flipped", result->repairs.misranking);
    return lines;
}

static const char *gain_line(Arena *arena, const char *name, const Speedup *speedup,
                             const Share *share)
{
    const char *line = arena_printf(arena, "%s: %s", name, speedup_describe(arena, speedup));
    return share ? arena_printf(arena, "%s, %.0f%% (%.0f to %.0f) of the instrumented gain", line,
                                100 * share->value, 100 * share->low, 100 * share->high)
                 : line;
}

static const char *cost_line(Arena *arena, const char *name, const Speedup *speedup)
{
    return arena_printf(arena, "%s: %.1f%% (%.1f to %.1f) more time", name,
                        (100 / speedup->ratio) - 100, (100 / speedup->high) - 100,
                        (100 / speedup->low) - 100);
}

static StringList baseline_lines(Arena *arena, const FdoResult *result)
{
    const Baselines *all = &result->baselines;
    if (all->raw.runs == 0)
        return (StringList){0};
    const char *lines[] = {
        gain_line(arena, "instrumented profile", &all->instrumented, NULL),
        gain_line(arena, "raw profile", &all->raw, all->has_shares ? &all->raw_share : NULL),
        gain_line(arena, "rectified profile", &result->speedup,
                  all->has_shares ? &all->share : NULL),
        cost_line(arena, "training with full instrumentation", &all->instrumenting),
        cost_line(arena, "training with sampling", &all->collecting),
    };
    return (StringList){arena_copy(arena, (const void *)lines, sizeof lines), G_N_ELEMENTS(lines),
                        0};
}

static bool recommends_flags(const FdoResult *result)
{
    return result->flags.count > 0 && (result->is_kept || result->speedup.runs == 0);
}

static const char *flags_line(Arena *arena, const FdoResult *result)
{
    return process_describe(arena, &(Command){.arguments = result->flags});
}

void report_fdo_text(Arena *arena, const FdoResult *result, FILE *out)
{
    StringList profile = profile_lines(arena, result), baselines = baseline_lines(arena, result);
    fprintf(out, "%s\n%s\n", headline(arena, result), verdict(arena, result));
    report_print_list(out, "The profile", &profile);
    report_print_list(out, "Compared", &baselines);
    report_print_list(out, "Checked", &result->checks);
    report_print_list(out, "Bear in mind", &result->notes);
    if (!recommends_flags(result))
        return;
    fprintf(out, "\nFlags to keep: %s\n", flags_line(arena, result));
    if (result->command)
        fprintf(out, "Build:         %s\n", result->command);
}

void report_fdo_section(Arena *arena, const FdoResult *result, GString *page)
{
    StringList profile = profile_lines(arena, result), baselines = baseline_lines(arena, result);
    page_printf(page, "<h2>With compiler feedback: %s</h2>\n<p>%s</p>\n", headline(arena, result),
                verdict(arena, result));
    if (recommends_flags(result))
        page_printf(page, "<h3>Flags to keep</h3>\n<pre>%s</pre>\n", flags_line(arena, result));
    page_list(page, "The profile", &profile);
    page_list(page, "Compared", &baselines);
    page_list(page, "Checked", &result->checks);
    page_list(page, "Bear in mind", &result->notes);
}
