/* Numbers paths, and moves the increments off a spanning tree of the edges likeliest to run. */
#include "profile/paths/numbering.h"

#include <stdlib.h>

static int64_t paths_along(const Numbering *numbering, int edge)
{
    return numbering->edges[edge].ends_path
               ? 1
               : numbering->blocks[numbering->graph->edges.items[edge].to].paths;
}

static int64_t number_edges(Numbering *numbering, const IntList *edges)
{
    int64_t paths = 0;
    for (int i = 0; i < edges->count; i++) {
        numbering->edges[edges->items[i]].value = paths;
        paths = MIN(paths + paths_along(numbering, edges->items[i]), NUMBERING_MOST_PATHS + 1L);
    }
    return paths;
}

static void end_path(Numbering *numbering, int edge)
{
    int to = numbering->graph->edges.items[edge].to;
    numbering->edges[edge].ends_path = true;
    if (to != CFG_EXIT)
        numbering->blocks[to].starts_path = true;
}

/* Cuts where a block has more than `most` paths. Returns whether all paths then have numbers. */
static bool number_blocks(Arena *arena, Numbering *numbering, int64_t most)
{
    const Cfg *graph = numbering->graph;
    numbering->blocks[0].starts_path = true;
    for (int i = 0; i < graph->handlers.count; i++)
        numbering->blocks[graph->handlers.items[i].block].starts_path = true;
    for (int i = 0; i < graph->edges.count; i++)
        if (graph->edges.items[i].to <= graph->edges.items[i].from)
            end_path(numbering, i);
    for (int block = graph->blocks.count - 1; block >= 0; block--) {
        const IntList *edges = &graph->blocks.items[block].edges;
        const CfgEdge *first = edges->count ? &graph->edges.items[edges->items[0]] : NULL;
        if (first && number_edges(numbering, edges) > most && first->line && !first->is_unordered) {
            for (int i = 0; i < edges->count; i++)
                end_path(numbering, edges->items[i]);
            VECTOR_PUSH(arena, &numbering->cuts, first->line);
        }
        numbering->blocks[block].paths = number_edges(numbering, edges);
    }
    for (int i = 0; i < graph->blocks.count; i++) {
        numbering->blocks[i].value = numbering->paths;
        numbering->paths += numbering->blocks[i].starts_path ? numbering->blocks[i].paths : 0;
    }
    return numbering->paths <= NUMBERING_MOST_PATHS;
}

/* A block in a forest of trees, with its potential less its parent's. An edge's increment is its
 * value plus the drop in potential along it, which sums to nothing from the entry to the exit. */
typedef struct {
    int parent;
    int64_t offset;
} Member;

static int find_top(Member *members, int block)
{
    Member *member = &members[block];
    while (members[member->parent].parent != member->parent) {
        member->offset += members[member->parent].offset;
        member->parent = members[member->parent].parent;
    }
    return member->parent;
}

/* Adds the edge to the tree unless it closes a cycle. Returns its increment. */
static int64_t connect(Member *members, int from, int to, int64_t value)
{
    int from_top = find_top(members, from), to_top = find_top(members, to);
    int64_t increment = value + members[from].offset - members[to].offset;
    if (from_top == to_top)
        return increment;
    members[to_top] = (Member){from_top, increment};
    return 0;
}

typedef struct {
    int edge, weight;
} Candidate;

static int heaviest_first(const void *a, const void *b)
{
    const Candidate *left = a, *right = b;
    return left->weight != right->weight ? right->weight - left->weight : left->edge - right->edge;
}

/* Edges without a slot must be in the tree, and can be, as each is the only one from its block. On
 * those that start or end a path an increment is free. */
static void place_increments(Arena *arena, Numbering *numbering)
{
    const Cfg *graph = numbering->graph;
    int outside = graph->blocks.count;
    Member *members = ARENA_ARRAY(arena, Member, outside + 1);
    for (int i = 0; i <= outside; i++)
        members[i].parent = i;
    Candidate *candidates = ARENA_ARRAY(arena, Candidate, graph->edges.count + 1);
    for (int i = 0; i < graph->edges.count; i++) {
        const CfgEdge *edge = &graph->edges.items[i];
        candidates[i] = (Candidate){i, G_MAXINT};
        if (numbering->edges[i].ends_path)
            candidates[i].weight = 0;
        else if (edge->slot.sequence || edge->slot.parentheses)
            candidates[i].weight = 1 + graph->blocks.items[edge->to].depth;
    }
    qsort(candidates, (size_t)graph->edges.count, sizeof *candidates, heaviest_first);
    for (int i = 0; i < graph->edges.count; i++) {
        const CfgEdge *edge = &graph->edges.items[candidates[i].edge];
        NumberedEdge *numbered = &numbering->edges[candidates[i].edge];
        numbered->increment =
            connect(members, edge->from, numbered->ends_path ? outside : edge->to, numbered->value);
    }
    for (int i = 0; i < graph->blocks.count; i++)
        if (numbering->blocks[i].starts_path)
            numbering->blocks[i].increment =
                connect(members, outside, i, numbering->blocks[i].value);
}

const Numbering *numbering_make(Arena *arena, const Cfg *graph)
{
    enum { SHRINK = 16 };
    for (int64_t most = NUMBERING_MOST_PATHS; most > 0; most /= SHRINK) {
        Numbering *numbering = ARENA_NEW(arena, Numbering);
        numbering->graph = graph;
        numbering->blocks = ARENA_ARRAY(arena, NumberedBlock, graph->blocks.count);
        numbering->edges = ARENA_ARRAY(arena, NumberedEdge, graph->edges.count + 1);
        if (number_blocks(arena, numbering, most)) {
            place_increments(arena, numbering);
            return numbering;
        }
    }
    return NULL;
}

IntList numbering_decode(Arena *arena, const Numbering *numbering, int64_t path)
{
    const Cfg *graph = numbering->graph;
    int block = graph->blocks.count - 1;
    while (!numbering->blocks[block].starts_path || numbering->blocks[block].value > path)
        block--;
    path -= numbering->blocks[block].value;
    for (IntList taken = {0};;) {
        const IntList *edges = &graph->blocks.items[block].edges;
        int last = edges->count - 1;
        while (numbering->edges[edges->items[last]].value > path)
            last--;
        int edge = edges->items[last];
        VECTOR_PUSH(arena, &taken, edge);
        if (numbering->edges[edge].ends_path)
            return taken;
        path -= numbering->edges[edge].value;
        block = graph->edges.items[edge].to;
    }
}
