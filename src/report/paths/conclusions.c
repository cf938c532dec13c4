/* The patterns of a path profile that matter, weighed by the paths that they bear on. */
#include "report/paths/paths.h"

#include "profile/paths/patterns.h"

#include <stdlib.h>

enum { MOST_CONCLUSIONS = 6, FEWEST_EVENTS = 20 };

static const double WORTH_SAYING = 0.02; /* of all paths */
static const double MOST_OF = 0.9;
static const double OFTEN_CHANGING = 0.2;

typedef struct {
    int64_t weight;
    int number;
    const char *text;
} Finding;

typedef struct {
    Arena *arena;
    const PathRoutine *routine;
    double least_weight;
    VECTOR(Finding) all;
} Findings;

static void add(Findings *findings, int line, int64_t weight, const char *text)
{
    const PathRoutine *routine = findings->routine;
    if ((double)weight >= findings->least_weight)
        VECTOR_PUSH(findings->arena, &findings->all,
                    (Finding){weight, findings->all.count,
                              arena_printf(findings->arena, "%s:%d in %s: %s", routine->file, line,
                                           routine->qualified_name, text)});
}

/* NULL if there is nothing to say. */
static const char *describe_branch(Arena *arena, const LoopPattern *loop,
                                   const BranchPattern *branch)
{
    if (branch->pattern)
        return arena_printf(
            arena,
            "the branch repeats %s (t is true) %.0f%% of the time; `optimize` tries "
            "unrolling the loop by that period",
            branch->pattern, 100 * branch->regularity);
    if (branch->taken == 0 || branch->taken == branch->tests)
        return NULL;
    if (patterns_has_runs(loop, branch) && branch->changes > 0)
        return arena_printf(arena,
                            "the branch goes one way for %.0f iterations on average; `optimize` "
                            "tries a loop for each way",
                            patterns_mean_run(loop, branch));
    if (!branch->are_changes_counted || branch->changes < OFTEN_CHANGING * (double)branch->tests)
        return NULL;
    return arena_printf(
        arena,
        "the branch is true in %.0f%% of its tests and changes often, in no pattern "
        "as short as -k; the processor may mispredict it",
        100 * (double)branch->taken / (double)branch->tests);
}

static void add_loop(Findings *findings, const LoopPattern *loop)
{
    Arena *arena = findings->arena;
    if (loop->usual_trips > 1 && loop->usual_share > 0)
        add(findings, loop->line, loop->entries > 1 ? loop->iterations : 0,
            arena_printf(arena,
                         "the loop makes %d trips in %.0f%% of its starts; `optimize` tries a "
                         "version for that count",
                         loop->usual_trips, 100 * loop->usual_share));
    for (int i = 0; i < loop->branches.count; i++) {
        const BranchPattern *branch = &loop->branches.items[i];
        const char *text = describe_branch(arena, loop, branch);
        if (text)
            add(findings, branch->line, branch->tests, text);
    }
}

static void add_spread(Findings *findings, const PathCounts *counts)
{
    int few = 0;
    int64_t covered = 0;
    while (few < counts->paths.count && (double)covered < MOST_OF * (double)counts->totals[1])
        covered += counts->paths.items[few++]->count;
    if (few < counts->paths.count)
        add(findings, findings->routine->line, counts->totals[1],
            arena_printf(findings->arena,
                         "%d of the %d paths that ran make%s up %.0f%% of its count", few,
                         counts->paths.count, few == 1 ? "s" : "",
                         100 * (double)covered / (double)MAX(counts->totals[1], 1)));
}

static int heaviest_first(const void *left, const void *right)
{
    const Finding *a = left, *b = right;
    return a->weight != b->weight ? (a->weight < b->weight) - (a->weight > b->weight)
                                  : a->number - b->number;
}

StringList report_paths_conclusions(Arena *arena, const PathEntries *entries)
{
    Findings findings = {
        arena,
        .least_weight = MAX(WORTH_SAYING * (double)report_paths_total(entries), FEWEST_EVENTS)};
    for (int i = 0; i < entries->count; i++) {
        const PathEntry *entry = &entries->items[i];
        findings.routine = entry->routine;
        if ((double)entry->counts->totals[1] < findings.least_weight)
            break;
        const LoopPatterns loops = patterns_find(arena, entry->routine, entry->counts);
        for (int k = 0; k < loops.count; k++)
            add_loop(&findings, &loops.items[k]);
    }
    if (findings.all.count > 0)
        qsort(findings.all.items, (size_t)findings.all.count, sizeof(Finding), heaviest_first);
    /* Patterns come first, as something can be done about them. */
    for (int i = 0; i < entries->count && findings.all.count < MOST_CONCLUSIONS; i++) {
        findings.routine = entries->items[i].routine;
        add_spread(&findings, entries->items[i].counts);
    }
    StringList texts = {0};
    for (int i = 0; i < MIN(findings.all.count, MOST_CONCLUSIONS); i++)
        VECTOR_PUSH(arena, &texts, findings.all.items[i].text);
    return texts;
}
