/* Live arcs, loops and branch probabilities, from the graph alone. */
#include "profile/fdo/prior.h"

static const double LOOP_EXIT_WEIGHT = 0.125, DEAD_END_WEIGHT = 0.01;

typedef struct {
    const Flow *flow;
    FlowLinks out, in;
    bool *is_open;        /* by arc: it may have been taken */
    int *opened, *closed; /* by block: when the search did so, from 1 */
    int *stack;
} Graph;

/* A fake arc is taken only where nothing else leaves its block, or where it is known to be. */
static bool *open_arcs(Arena *arena, const Flow *flow, const bool *returns)
{
    bool *is_open = ARENA_ARRAY(arena, bool, flow->arcs.count + 1);
    for (int i = 0; i < flow->arcs.count; i++) {
        const FlowArc *arc = &flow->arcs.items[i];
        is_open[i] = arc->count > 0 || (arc->variance > 0 && !(arc->is_fake && returns[arc->from]));
    }
    return is_open;
}

static void search_forward(Arena *arena, Graph *graph, Prior *prior)
{
    int *next = ARENA_ARRAY(arena, int, graph->flow->blocks), depth = 1, time = 0;
    graph->stack[0] = FLOW_ENTRY;
    graph->opened[FLOW_ENTRY] = ++time;
    while (depth > 0) {
        int block = graph->stack[depth - 1], place = graph->out.first[block] + next[block]++;
        if (place == graph->out.first[block + 1]) {
            graph->closed[block] = ++time;
            VECTOR_PUSH(arena, &prior->order, block);
            depth--;
            continue;
        }
        int arc = graph->out.arcs[place], to = graph->flow->arcs.items[arc].to;
        if (graph->is_open[arc] && !graph->opened[to]) {
            graph->opened[to] = ++time;
            graph->stack[depth++] = to;
        }
    }
    int *order = prior->order.items;
    for (int i = 0, j = prior->order.count - 1; i < j; i++, j--) {
        int first = order[i];
        order[i] = order[j];
        order[j] = first;
    }
}

static bool is_below(const Graph *graph, int block, int top)
{
    return graph->opened[block] >= graph->opened[top] && graph->closed[block] <= graph->closed[top];
}

/* Goes against the arcs from `start`, among the blocks that the search found below `top`. Each
 * block that is met has its mark set to `start`, and its tally raised. */
static void search_backward(const Graph *graph, int start, int top, int *marks, int *tallies)
{
    int depth = 1;
    graph->stack[0] = start;
    while (depth > 0) {
        int block = graph->stack[--depth];
        for (int i = graph->in.first[block]; i < graph->in.first[block + 1]; i++) {
            int arc = graph->in.arcs[i], from = graph->flow->arcs.items[arc].from;
            if (!graph->is_open[arc] || marks[from] == start || !is_below(graph, from, top))
                continue;
            marks[from] = start;
            tallies[from]++;
            if (from != start)
                graph->stack[depth++] = from;
        }
    }
}

static void share_out(const Flow *flow, Prior *prior, int block, const int *depths,
                      const bool *returns)
{
    double weights = 0, usual = 0;
    int first = prior->out.first[block], end = prior->out.first[block + 1];
    for (int i = first; i < end; i++) {
        int number = prior->out.arcs[i];
        const FlowArc *arc = &flow->arcs.items[number];
        double weight = depths[arc->to] < depths[block] ? LOOP_EXIT_WEIGHT : 1;
        if (arc->is_fake || (arc->to != FLOW_EXIT && !returns[arc->to]))
            weight = DEAD_END_WEIGHT;
        weights += prior->share[number] = prior->is_live[number] ? weight : 0;
        usual += prior->is_live[number] ? arc->usual : 0;
    }
    for (int i = first; i < end; i++) {
        int number = prior->out.arcs[i];
        if (prior->is_live[number])
            prior->share[number] =
                (flow->arcs.items[number].usual + (prior->share[number] / weights)) / (usual + 1);
    }
}

Prior prior_of(Arena *arena, const Flow *flow)
{
    int blocks = flow->blocks;
    const FlowArc *arcs = flow->arcs.items;
    bool *returns = ARENA_ARRAY(arena, bool, blocks);
    for (int i = 0; i < flow->arcs.count; i++)
        returns[arcs[i].from] |= !arcs[i].is_fake;
    Graph graph = {flow,
                   flow_arcs_out(arena, flow),
                   flow_arcs_in(arena, flow),
                   open_arcs(arena, flow, returns),
                   ARENA_ARRAY(arena, int, blocks),
                   ARENA_ARRAY(arena, int, blocks),
                   ARENA_ARRAY(arena, int, blocks)};
    Prior prior = {.out = graph.out,
                   .is_live = ARENA_ARRAY(arena, bool, flow->arcs.count + 1),
                   .share = ARENA_ARRAY(arena, double, flow->arcs.count + 1)};
    search_forward(arena, &graph, &prior);

    int *marks = ARENA_ARRAY(arena, int, blocks), *leaves = ARENA_ARRAY(arena, int, blocks);
    search_backward(&graph, FLOW_EXIT, FLOW_ENTRY, marks, leaves);
    leaves[FLOW_EXIT] = 1;
    for (int i = 0; i < flow->arcs.count; i++)
        prior.is_live[i] = graph.is_open[i] && graph.opened[arcs[i].from] && leaves[arcs[i].to];

    int *depths = ARENA_ARRAY(arena, int, blocks);
    for (int i = 0; i < prior.order.count; i++)
        if (prior.order.items[i] > FLOW_EXIT)
            search_backward(&graph, prior.order.items[i], prior.order.items[i], marks, depths);
    for (int block = 0; block < blocks; block++)
        share_out(flow, &prior, block, depths, returns);
    return prior;
}
