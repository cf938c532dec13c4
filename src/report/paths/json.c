/* A path profile as JSON. */
#include "report/paths/paths.h"

enum { VERSION = 1 };

static json_t *integers(const IntList *list)
{
    json_t *array = json_array();
    for (int i = 0; i < list->count; i++)
        json_array_append_new(array, json_integer(list->items[i]));
    return array;
}

static json_t *paths_json(Arena *arena, const PathRoutine *routine, const PathCounts *counts)
{
    json_t *paths = json_array();
    for (int i = 0; i < counts->paths.count; i++) {
        const PathCount *path = counts->paths.items[i];
        json_array_append_new(paths,
                              json_pack("{sI sI so so so}", "id", (json_int_t)path->number, "count",
                                        (json_int_t)path->count, "lines", integers(&path->lines),
                                        "edges", integers(&path->edges), "text",
                                        json_text(report_path_words(arena, routine, path))));
    }
    return paths;
}

static json_t *sequences_json(const PathCounts *counts, const json_t *paths, int top)
{
    json_t *sequences = json_array();
    int shown[FOREST_LONGEST + 1] = {0};
    for (int i = 0; i < counts->sequences.count; i++) {
        const Sequence *sequence = counts->sequences.items[i];
        if (top && shown[sequence->length]++ >= top)
            continue;
        uint32_t numbers[FOREST_LONGEST] = {0};
        sequence_paths(sequence, numbers);
        json_t *lines = json_array(), *ids = json_array();
        for (int j = 0; j < sequence->length; j++) {
            const json_t *path = json_array_get(paths, counts_path(counts, numbers[j])->rank);
            json_array_append(lines, json_object_get(path, "lines"));
            json_array_append(ids, json_object_get(path, "id"));
        }
        json_array_append_new(
            sequences, json_pack("{sI so so sf sf}", "count", (json_int_t)sequence->count, "paths",
                                 lines, "ids", ids, "share", counts_share(counts, sequence), "lift",
                                 counts_lift(counts, sequence)));
    }
    return sequences;
}

static void add_graph(json_t *object, const Cfg *graph, const PathCounts *counts)
{
    json_t *blocks = json_array(), *edges = json_array();
    json_t *lines = json_array(), *loops = json_array();
    for (int i = 0; i < graph->blocks.count; i++)
        json_array_append_new(blocks,
                              json_pack("{so sI}", "lines", integers(&graph->blocks.items[i].lines),
                                        "count", (json_int_t)counts->blocks[i]));
    for (int i = 0; i < graph->edges.count; i++) {
        const CfgEdge *edge = &graph->edges.items[i];
        json_array_append_new(edges,
                              json_pack("{si si sI so* so*}", "from", edge->from, "to", edge->to,
                                        "count", (json_int_t)counts->edges[i], "line",
                                        edge->line ? json_integer(edge->line) : NULL, "outcome",
                                        edge->outcome ? json_text(edge->outcome) : NULL));
    }
    for (int i = 0; i < counts->lines.count; i++)
        json_array_append_new(lines, json_pack("{si sI}", "line", counts->lines.items[i].line,
                                               "count", (json_int_t)counts->lines.items[i].count));
    for (int i = 0; i < counts->loops.count; i++) {
        const LoopCount *loop = &counts->loops.items[i];
        json_array_append_new(loops, json_pack("{si sI sI}", "line", loop->line, "entries",
                                               (json_int_t)loop->entries, "iterations",
                                               (json_int_t)loop->iterations));
    }
    json_object_update_new(object, json_pack("{so so so so}", "blocks", blocks, "edges", edges,
                                             "lines", lines, "loops", loops));
}

static void add_counts(Arena *arena, json_t *object, const PathRoutine *routine, int top)
{
    const PathCounts *counts = counts_derive(arena, routine);
    json_t *paths = paths_json(arena, routine, counts);
    json_object_update_new(
        object,
        json_pack("{sI sI sI sI so so so so}", "calls", (json_int_t)counts->calls, "unfinished",
                  (json_int_t)counts->unfinished, "lost", (json_int_t)routine->lost,
                  "possible_paths", (json_int_t)routine->numbering->paths, "cuts",
                  integers(&routine->numbering->cuts), "unsplit", integers(&routine->unsplit),
                  "sequences", sequences_json(counts, paths, top), "paths", paths));
    add_graph(object, routine->numbering->graph, counts);
}

json_t *report_paths_json(Arena *arena, const PathProfile *profile, int top)
{
    json_t *routines = json_array(), *skipped = json_array();
    bool is_complete = true;
    for (int i = 0; i < profile->routines.count; i++) {
        const PathRoutine *routine = &profile->routines.items[i];
        json_t *object = json_pack("{so so so si}", "name", json_text(routine->name),
                                   "qualified_name", json_text(routine->qualified_name), "file",
                                   json_text(routine->file), "line", routine->line);
        if (routine->skipped)
            json_object_set_new(object, "reason", json_text(routine->skipped));
        else
            add_counts(arena, object, routine, top);
        json_array_append_new(routine->skipped ? skipped : routines, object);
        is_complete &= !routine->lost;
    }
    return json_pack("{si si si sb so so}", "version", VERSION, "k", profile->options.k, "runs",
                     profile->runs, "complete", is_complete, "routines", routines, "skipped",
                     skipped);
}
