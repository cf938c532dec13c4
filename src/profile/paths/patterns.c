/* Reads each sequence backward from its last path, at which its tally counts one event each. */
#include "profile/paths/patterns.h"

#include <stdlib.h>

enum { LONGEST_WINDOW = 12, LONGEST_PERIOD = 16, MOST_TRIPS = 16, MOST_BRANCHES = 16 };

/* Shorter loops gain less than their starts cost. */
enum { SHORTEST_RUN = 12 };

static const double REGULAR = 0.8, NEARLY_WHOLE = 0.05;

typedef enum { OUTCOME_NONE, OUTCOME_TRUE, OUTCOME_FALSE } BranchOutcome;

/* What a path does in one loop, and at one branch. It lies within a single iteration. */
typedef struct {
    bool enters, starts_iteration, goes_round, leaves;
    bool tests;
    BranchOutcome outcome; /* known also from the side that the path is on */
} Role;

typedef struct {
    Arena *arena;
    const Cfg *graph;
    const Forest *forest;
    const PathCounts *counts;
    Role *roles; /* by rank */
} Reader;

/* NULL for the empty sequence. */
static const Role *last_role(const Reader *reader, const Sequence *sequence)
{
    const PathCount *path = sequence->length ? counts_path(reader->counts, sequence->path) : NULL;
    return path ? &reader->roles[path->rank] : NULL;
}

static bool is_inside(const CfgLoop *loop, int block)
{
    return loop->head <= block && block < loop->end;
}

static void cast_loop(const Reader *reader, const CfgLoop *loop)
{
    for (int i = 0; i < reader->counts->paths.count; i++) {
        const IntList *edges = &reader->counts->paths.items[i]->edges;
        Role *role = &reader->roles[i];
        *role = (Role){0};
        for (int j = 0; j < edges->count; j++) {
            const CfgEdge *edge = &reader->graph->edges.items[edges->items[j]];
            const bool from = is_inside(loop, edge->from), to = is_inside(loop, edge->to);
            role->enters |= !from && to;
            role->starts_iteration |= edge->from == loop->body;
            role->goes_round |= from && edge->to == loop->head;
            role->leaves |= from && !to;
        }
    }
}

static void cast_edge(const Reader *reader, const CfgBranch *branch, int edge, Role *role)
{
    const int from = reader->graph->edges.items[edge].from;
    for (int side = 0; side < 2; side++) {
        bool tests = false;
        for (int i = 0; i < branch->edges[side].count; i++)
            tests |= branch->edges[side].items[i] == edge;
        role->tests |= tests;
        if (tests || (branch->starts[side] <= from && from < branch->starts[side + 1]))
            role->outcome = side ? OUTCOME_FALSE : OUTCOME_TRUE;
    }
}

static void cast_branch(const Reader *reader, const CfgBranch *branch)
{
    for (int i = 0; i < reader->counts->paths.count; i++) {
        const IntList *edges = &reader->counts->paths.items[i]->edges;
        Role *role = &reader->roles[i];
        role->tests = false;
        role->outcome = OUTCOME_NONE;
        for (int j = 0; j < edges->count; j++)
            cast_edge(reader, branch, edges->items[j], role);
    }
}

/* The iterations since the loop was entered; -1 if the sequence does not reach back to there. */
static int trips_behind(const Reader *reader, const Sequence *sequence)
{
    int trips = 0;
    for (const Role *role; (role = last_role(reader, sequence)); sequence = sequence->parent) {
        trips += role->starts_iteration;
        if (role->enters)
            return trips;
    }
    return -1;
}

static void find_trips(const Reader *reader, LoopPattern *loop)
{
    int64_t seen = 0, entries[FOREST_LONGEST + 1] = {0};
    for (int i = 1; i < reader->forest->sequences.count; i++) {
        const Sequence *sequence = reader->forest->sequences.items[i];
        const Role *role = sequence->tally ? last_role(reader, sequence) : NULL;
        const int trips = role && role->leaves ? trips_behind(reader, sequence) : -1;
        if (trips >= 0) {
            entries[trips] += sequence->tally;
            seen += sequence->tally;
        }
    }
    for (int trips = 1; trips <= MOST_TRIPS; trips++)
        if (2 * entries[trips] > loop->entries) {
            loop->usual_trips = trips;
            loop->usual_share = MIN(1, (double)entries[trips] / (double)loop->entries);
        }
    const double mean = (double)loop->iterations / (double)loop->entries;
    const int whole = (int)MIN(mean + 0.5, MOST_TRIPS);
    if (2 * seen < loop->entries && ABS(mean - whole) < NEARLY_WHOLE)
        loop->usual_trips = whole;
}

/* How often a branch gave each series of outcomes in consecutive iterations. A window's index is a
 * one, and then a bit for each outcome from the oldest on. */
typedef struct {
    int64_t counts[2 << LONGEST_WINDOW];
    int64_t totals[LONGEST_WINDOW + 1]; /* by length */
} Windows;

static void add_history(const Reader *reader, const Sequence *last, Windows *windows,
                        BranchPattern *branch)
{
    BranchOutcome outcomes[LONGEST_WINDOW + 1] = {0};
    int lag = 0;
    const Sequence *sequence = last;
    for (const Role *role; lag < LONGEST_WINDOW && (role = last_role(reader, sequence));
         sequence = sequence->parent) {
        lag += role->goes_round && sequence != last;
        outcomes[lag] = role->outcome ? role->outcome : outcomes[lag];
        if (role->enters) {
            branch->taken_first += lag == 0 && outcomes[0] == OUTCOME_TRUE ? last->tally : 0;
            break;
        }
    }
    unsigned bits = 0;
    for (int i = 0; i < LONGEST_WINDOW && outcomes[i]; i++) {
        bits |= (unsigned)(outcomes[i] == OUTCOME_TRUE) << i;
        windows->counts[(2U << i) | bits] += last->tally;
        windows->totals[i + 1] += last->tally;
    }
}

static unsigned likeliest_next(const int64_t *counts, int length, unsigned window)
{
    const unsigned next = (window << 1) & ((1U << length) - 1);
    return next | (counts[next | 1] > counts[next]);
}

/* Follows the likeliest outcomes from the most frequent window; a pattern leads back to it. */
static void find_pattern(Arena *arena, const Windows *windows, BranchPattern *branch)
{
    int length = LONGEST_WINDOW;
    while (length > 1 && 2 * windows->totals[length] < branch->tests)
        length--;
    const int64_t *counts = &windows->counts[1U << length];
    unsigned start = 0;
    for (unsigned window = 1; window < 1U << length; window++)
        start = counts[window] > counts[start] ? window : start;
    char outcomes[LONGEST_PERIOD + 1] = {0};
    int period = 0;
    int64_t covered = 0;
    unsigned window = start;
    do {
        window = likeliest_next(counts, length, window);
        outcomes[period++] = window & 1 ? 't' : 'f';
        covered += counts[window];
    } while (window != start && period < LONGEST_PERIOD);
    const double share = (double)covered / (double)windows->totals[length];
    if (window != start || period < 2 || share < REGULAR)
        return;
    /* A trace gets back into step soonest if it starts with the rarer outcome. */
    const int order = 2 * branch->taken <= branch->tests ? 1 : -1;
    for (int i = 0; i < period; i++) {
        const char *turned = arena_printf(arena, "%s%.*s", outcomes + i, i, outcomes);
        if (!branch->pattern || order * g_strcmp0(turned, branch->pattern) > 0)
            branch->pattern = turned;
    }
    branch->regularity = share;
}

static BranchPattern read_branch(const Reader *reader, const CfgBranch *fork)
{
    BranchPattern branch = {.line = fork->line};
    g_autofree Windows *windows = g_new0(Windows, 1);
    cast_branch(reader, fork);
    for (int i = 1; i < reader->forest->sequences.count; i++) {
        const Sequence *sequence = reader->forest->sequences.items[i];
        const Role *role = sequence->tally ? last_role(reader, sequence) : NULL;
        if (role && role->tests)
            add_history(reader, sequence, windows, &branch);
    }
    branch.tests = windows->totals[1];
    branch.taken = windows->counts[2 | 1];
    branch.changes = 2 * (double)MIN(branch.taken, branch.tests - branch.taken);
    if (branch.tests == 0 || 2 * windows->totals[2] < branch.tests)
        return branch;
    branch.changes = (double)(windows->counts[4 | 1] + windows->counts[4 | 2]);
    branch.are_changes_counted = true;
    find_pattern(reader->arena, windows, &branch);
    return branch;
}

static const CfgLoop *loop_around(const Cfg *graph, int block)
{
    for (int i = graph->loops.count - 1; i >= 0; i--)
        if (is_inside(&graph->loops.items[i], block))
            return &graph->loops.items[i];
    return NULL;
}

static int by_line(const void *a, const void *b)
{
    return ((const BranchPattern *)a)->line - ((const BranchPattern *)b)->line;
}

/* Of the branches on one line it takes the outermost, which ends last. */
static void find_branches(const Reader *reader, const CfgLoop *loop, LoopPattern *pattern)
{
    const Cfg *graph = reader->graph;
    for (int i = graph->branches.count - 1, line = 0; i >= 0; i--) {
        const CfgBranch *fork = &graph->branches.items[i];
        if (fork->line == line || loop_around(graph, fork->block) != loop ||
            pattern->branches.count == MOST_BRANCHES)
            continue;
        line = fork->line;
        const BranchPattern branch = read_branch(reader, fork);
        if (branch.tests > 0)
            VECTOR_PUSH(reader->arena, &pattern->branches, branch);
    }
    if (pattern->branches.count)
        qsort(pattern->branches.items, (size_t)pattern->branches.count, sizeof(BranchPattern),
              by_line);
}

LoopPatterns patterns_find(Arena *arena, const PathRoutine *routine, const PathCounts *counts)
{
    LoopPatterns loops = {0};
    const Cfg *graph = routine->numbering->graph;
    const Reader reader = {arena, graph, routine->forest, counts,
                           ARENA_ARRAY(arena, Role, counts->paths.count + 1)};
    for (int i = 0; i < graph->loops.count; i++) {
        const CfgLoop *loop = &graph->loops.items[i];
        LoopPattern pattern = {.line = loop->line,
                               .entries = counts->loops.items[i].entries,
                               .iterations = counts->loops.items[i].iterations};
        if (!pattern.entries)
            continue;
        for (int block = loop->head; block < loop->end; block++)
            pattern.work += counts->blocks[block] * graph->blocks.items[block].lines.count;
        cast_loop(&reader, loop);
        find_trips(&reader, &pattern);
        find_branches(&reader, loop, &pattern);
        VECTOR_PUSH(arena, &loops, pattern);
    }
    return loops;
}

double patterns_mean_run(const LoopPattern *loop, const BranchPattern *branch)
{
    return (double)branch->tests / (branch->changes + (double)loop->entries);
}

bool patterns_has_runs(const LoopPattern *loop, const BranchPattern *branch)
{
    return patterns_mean_run(loop, branch) >= SHORTEST_RUN;
}
