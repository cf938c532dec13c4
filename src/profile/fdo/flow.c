/* Flow graphs, and the counts that follow from conservation. */
#include "profile/fdo/flow.h"

#include <math.h>

static FlowLinks link_arcs(Arena *arena, const Flow *flow, bool by_target)
{
    FlowLinks links = {ARENA_ARRAY(arena, int, flow->blocks + 2),
                       ARENA_ARRAY(arena, int, flow->arcs.count + 1)};
    const FlowArc *arcs = flow->arcs.items;
    for (int i = 0; i < flow->arcs.count; i++)
        links.first[(by_target ? arcs[i].to : arcs[i].from) + 2]++;
    for (int block = 2; block < flow->blocks + 2; block++)
        links.first[block] += links.first[block - 1];
    for (int i = 0; i < flow->arcs.count; i++)
        links.arcs[links.first[(by_target ? arcs[i].to : arcs[i].from) + 1]++] = i;
    return links;
}

FlowLinks flow_arcs_out(Arena *arena, const Flow *flow)
{
    return link_arcs(arena, flow, false);
}

FlowLinks flow_arcs_in(Arena *arena, const Flow *flow)
{
    return link_arcs(arena, flow, true);
}

Flow flow_copy(Arena *arena, const Flow *flow)
{
    Flow copy = *flow;
    copy.arcs.capacity = 0;
    if (flow->arcs.count > 0)
        copy.arcs.items =
            arena_copy(arena, flow->arcs.items, sizeof(FlowArc) * (size_t)flow->arcs.count);
    return copy;
}

void flow_set_sampling(Flow *flow, const Sampling *sampling)
{
    double unit = flow->unit = sampling->unit;
    for (int i = 0; i < flow->arcs.count; i++) {
        FlowArc *arc = &flow->arcs.items[i];
        double count = (double)arc->count;
        bool is_exact = unit <= 1 || arc->count < sampling->exact_below;
        arc->variance = is_exact ? 0 : (unit * (count + unit)) + pow(sampling->error * count, 2);
    }
    flow_derive(flow);
}

/* What is known at a block so far. With one arc left open, `open_arcs` is that arc's number. */
typedef struct {
    int64_t surplus;
    double variance;
    int open, open_arcs;
} BlockBalance;

static void enter_arc(BlockBalance *balances, const FlowArc *arc)
{
    balances[arc->from].surplus -= arc->count;
    balances[arc->to].surplus += arc->count;
    if (arc->from != arc->to) {
        balances[arc->from].variance += arc->variance;
        balances[arc->to].variance += arc->variance;
    }
}

static void toggle_open(BlockBalance *balances, const FlowArc *arc, int number, int step)
{
    balances[arc->from].open += step;
    balances[arc->from].open_arcs ^= number;
    balances[arc->to].open += step;
    balances[arc->to].open_arcs ^= number;
}

/* Removes the leaves from the tree of unknown arcs, whose roots are the entry and the exit. */
void flow_derive(Flow *flow)
{
    g_autofree BlockBalance *balances = g_new0(BlockBalance, (size_t)flow->blocks);
    FlowArc *arcs = flow->arcs.items;
    for (int i = 0; i < flow->arcs.count; i++) {
        if (arcs[i].is_counted) {
            enter_arc(balances, &arcs[i]);
            continue;
        }
        arcs[i].count = 0;
        arcs[i].variance = INFINITY;
        toggle_open(balances, &arcs[i], i, 1);
    }
    for (int leaf = FLOW_EXIT + 1; leaf < flow->blocks; leaf++)
        for (int block = leaf; block > FLOW_EXIT && balances[block].open == 1;) {
            int number = balances[block].open_arcs;
            FlowArc *arc = &arcs[number];
            arc->count = arc->from == block ? balances[block].surplus : -balances[block].surplus;
            arc->variance = balances[block].variance;
            enter_arc(balances, arc);
            toggle_open(balances, arc, number, -1);
            block = arc->from == block ? arc->to : arc->from;
        }
}

int64_t flow_arc_count(const FlowArc *arc)
{
    return arc->is_fake && arc->variance == 0 ? arc->count : MAX(arc->count, 0);
}

int flow_unbalanced(const Flow *flow)
{
    g_autofree BlockBalance *balances = g_new0(BlockBalance, (size_t)flow->blocks);
    for (int i = 0; i < flow->arcs.count; i++) {
        FlowArc arc = flow->arcs.items[i];
        arc.count = flow_arc_count(&arc);
        enter_arc(balances, &arc);
    }
    int unbalanced = 0;
    for (int block = FLOW_EXIT + 1; block < flow->blocks; block++)
        unbalanced += balances[block].surplus != 0;
    return unbalanced;
}

double flows_hot_count(const Flows *flows)
{
    int64_t most = 0;
    for (int i = 0; i < flows->count; i++)
        for (int j = 0; j < flows->items[i]->arcs.count; j++) {
            const FlowArc *arc = &flows->items[i]->arcs.items[j];
            most = arc->is_counted ? MAX(most, arc->count) : most;
        }
    return fmax(2, (double)most / FLOW_HOT_FRACTION);
}
