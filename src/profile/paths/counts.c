/* Adds single paths up to blocks, edges, lines and loops. */
#include "profile/paths/counts.h"

#include <stdlib.h>

static void add_path(Arena *arena, PathCounts *counts, const Numbering *numbering,
                     const Sequence *single)
{
    const Cfg *graph = numbering->graph;
    PathCount *path = ARENA_NEW(arena, PathCount);
    *path = (PathCount){.number = single->path,
                        .rank = counts->paths.count,
                        .count = single->count,
                        .edges = numbering_decode(arena, numbering, single->path)};
    for (int i = 0; i < path->edges.count; i++) {
        const CfgEdge *edge = &graph->edges.items[path->edges.items[i]];
        counts->edges[path->edges.items[i]] += path->count;
        counts->blocks[edge->from] += path->count;
        counts->unfinished -= edge->to == CFG_EXIT ? path->count : 0;
        const IntList *lines = &graph->blocks.items[edge->from].lines;
        for (int j = 0; j < lines->count; j++)
            if (!path->lines.count || path->lines.items[path->lines.count - 1] != lines->items[j])
                VECTOR_PUSH(arena, &path->lines, lines->items[j]);
    }
    VECTOR_PUSH(arena, &counts->paths, path);
    g_hash_table_insert(counts->by_number, GUINT_TO_POINTER(path->number), path);
}

static int by_line_then_count(const void *a, const void *b)
{
    const LineCount *left = a, *right = b;
    return left->line != right->line ? left->line - right->line
                                     : (left->count < right->count) - (left->count > right->count);
}

static void add_lines(Arena *arena, PathCounts *counts, const Cfg *graph)
{
    VECTOR(LineCount) parts = {0};
    for (int i = 0; i < graph->blocks.count; i++) {
        const IntList *lines = &graph->blocks.items[i].lines;
        for (int j = 0; j < lines->count; j++)
            VECTOR_PUSH(arena, &parts, (LineCount){lines->items[j], counts->blocks[i]});
    }
    if (parts.count)
        qsort(parts.items, (size_t)parts.count, sizeof(LineCount), by_line_then_count);
    for (int i = 0; i < parts.count; i++)
        if (i == 0 || parts.items[i].line != parts.items[i - 1].line)
            VECTOR_PUSH(arena, &counts->lines, parts.items[i]);
}

static void add_loops(Arena *arena, PathCounts *counts, const Cfg *graph)
{
    int64_t *entries = ARENA_ARRAY(arena, int64_t, graph->blocks.count);
    for (int i = 0; i < graph->edges.count; i++)
        if (graph->edges.items[i].to > graph->edges.items[i].from)
            entries[graph->edges.items[i].to] += counts->edges[i];
    for (int i = 0; i < graph->loops.count; i++) {
        const CfgLoop *loop = &graph->loops.items[i];
        VECTOR_PUSH(arena, &counts->loops,
                    (LoopCount){loop->line, entries[loop->head], counts->blocks[loop->body]});
    }
}

const PathCounts *counts_derive(Arena *arena, const PathRoutine *routine)
{
    const Cfg *graph = routine->numbering->graph;
    PathCounts *counts = ARENA_NEW(arena, PathCounts);
    counts->sequences = forest_ranked(arena, routine->forest);
    counts->by_number = arena_pointer_table(arena);
    counts->calls = counts->unfinished = routine->forest->sequences.items[0]->tally;
    counts->blocks = ARENA_ARRAY(arena, int64_t, graph->blocks.count);
    counts->edges = ARENA_ARRAY(arena, int64_t, graph->edges.count + 1);
    for (int i = 0; i < counts->sequences.count; i++) {
        const Sequence *sequence = counts->sequences.items[i];
        counts->totals[sequence->length] += sequence->count;
        if (sequence->length == 1)
            add_path(arena, counts, routine->numbering, sequence);
    }
    /* A call that forks ends twice. */
    counts->unfinished = routine->lost ? 0 : MAX(counts->unfinished, 0);
    add_lines(arena, counts, graph);
    add_loops(arena, counts, graph);
    return counts;
}

const PathCount *counts_path(const PathCounts *counts, uint32_t number)
{
    return g_hash_table_lookup(counts->by_number, GUINT_TO_POINTER(number));
}

double counts_share(const PathCounts *counts, const Sequence *sequence)
{
    return (double)sequence->count / (double)counts->totals[sequence->length];
}

double counts_lift(const PathCounts *counts, const Sequence *sequence)
{
    double lift = counts_share(counts, sequence);
    for (; sequence->length; sequence = sequence->parent)
        lift *= (double)counts->totals[1] / (double)counts_path(counts, sequence->path)->count;
    return MIN(lift, G_MAXDOUBLE);
}
