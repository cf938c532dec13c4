/* A path profile for Graphviz and for lcov. */
#include "report/paths/paths.h"

#include "base/files.h"
#include "report/quote.h"

#include <inttypes.h>

static void append_graph(Arena *arena, GString *out, int index, const Cfg *graph,
                         const PathCounts *counts)
{
    g_string_append_printf(out, "    exit%d [label=exit, shape=oval];\n", index);
    for (int i = 0; i < graph->blocks.count; i++) {
        const IntList *lines = &graph->blocks.items[i].lines;
        g_string_append_printf(out, "    b%d_%d [label=\"", index, i);
        for (int j = 0; j < lines->count; j++)
            g_string_append_printf(out, "%s%d", j ? " " : "line ", lines->items[j]);
        g_string_append_printf(out, "\"%s];\n", lines->count ? "" : ", shape=point");
    }
    for (int i = 0; i < graph->edges.count; i++) {
        const CfgEdge *edge = &graph->edges.items[i];
        const char *to = edge->to == CFG_EXIT ? arena_printf(arena, "exit%d", index)
                                              : arena_printf(arena, "b%d_%d", index, edge->to);
        g_string_append_printf(out, "    b%d_%d -> %s [label=\"%s %" PRId64 "\"%s%s];\n", index,
                               edge->from, to, quote_dot(arena, edge->outcome ? edge->outcome : ""),
                               counts->edges[i], cfg_is_back_edge(edge) ? ", style=dashed" : "",
                               counts->edges[i] ? "" : ", color=gray");
    }
}

/* The `top` most frequent sequences of each length, and those that they start with. */
static void append_forest(Arena *arena, GString *out, int index, const PathRoutine *routine,
                          const PathCounts *counts, int top)
{
    int shown[FOREST_LONGEST + 1] = {0};
    GHashTable *drawn = arena_pointer_table(arena);
    for (int i = 0; i < counts->sequences.count; i++) {
        Sequence *node = counts->sequences.items[i];
        if (shown[node->length]++ >= top)
            continue;
        for (; node->length && g_hash_table_add(drawn, node); node = node->parent) {
            const PathCount *path = counts_path(counts, node->path);
            g_string_append_printf(
                out, "    s%d_%d [label=\"p%d: %" PRId64 "\", tooltip=\"%s\", style=rounded];\n",
                index, node->index, path->rank + 1, node->count,
                quote_dot(arena, report_path_words(arena, routine, path)));
            if (node->length > 1)
                g_string_append_printf(out, "    s%d_%d -> s%d_%d;\n", index, node->parent->index,
                                       index, node->index);
        }
    }
}

const char *report_paths_dot(Arena *arena, const PathProfile *profile, int top)
{
    GString *out = g_string_append(arena_string(arena), "digraph paths {\n  node [shape=box];\n");
    for (int i = 0; i < profile->routines.count; i++) {
        const PathRoutine *routine = &profile->routines.items[i];
        const PathCounts *counts = routine->skipped ? NULL : counts_derive(arena, routine);
        if (!counts || !counts->calls)
            continue;
        g_string_append_printf(out, "  subgraph cluster%d {\n    label=\"%s\";\n", i,
                               quote_dot(arena, routine->name));
        append_graph(arena, out, i, routine->numbering->graph, counts);
        append_forest(arena, out, i, routine, counts, top);
        g_string_append(out, "  }\n");
    }
    return g_string_append(out, "}\n")->str;
}

static void append_record(GString *out, const PathRoutine *routine, const PathCounts *counts)
{
    const Cfg *graph = routine->numbering->graph;
    g_string_append_printf(out, "FN:%d,%s@%d\nFNDA:%" PRId64 ",%s@%d\n", routine->line,
                           routine->name, routine->line, counts->calls, routine->name,
                           routine->line);
    for (int block = 0; block < graph->blocks.count; block++) {
        const IntList *edges = &graph->blocks.items[block].edges;
        for (int i = 0; i < edges->count && edges->count > 1; i++) {
            g_string_append_printf(out, "BRDA:%d,%d,%d,", graph->edges.items[edges->items[i]].line,
                                   block, i);
            if (counts->blocks[block])
                g_string_append_printf(out, "%" PRId64 "\n", counts->edges[edges->items[i]]);
            else
                g_string_append(out, "-\n");
        }
    }
    for (int i = 0; i < counts->lines.count; i++)
        g_string_append_printf(out, "DA:%d,%" PRId64 "\n", counts->lines.items[i].line,
                               counts->lines.items[i].count);
}

const char *report_paths_lcov(Arena *arena, const PathProfile *profile)
{
    GString *out = arena_string(arena);
    const char *file = NULL;
    for (int i = 0; i < profile->routines.count; i++) {
        const PathRoutine *routine = &profile->routines.items[i];
        if (routine->skipped)
            continue;
        if (file != routine->file)
            g_string_append_printf(out, "%sTN:\nSF:%s\n", file ? "end_of_record\n" : "",
                                   path_absolute(arena, NULL, routine->file));
        file = routine->file;
        append_record(out, routine, counts_derive(arena, routine));
    }
    return g_string_append(out, file ? "end_of_record\n" : "")->str;
}
