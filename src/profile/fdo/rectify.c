/* Repairs a routine in two steps. The first finds the conserved flow nearest to what was measured.
 * The second blends the prior in where the samples are few, and balances again. */
#include "profile/fdo/rectify.h"

#include "profile/fdo/balance.h"
#include "profile/fdo/prior.h"

#include <math.h>

/* An exact count gives way only to other exact ones, as when threads have raced for a counter. */
static const double EXACT_SPREAD = 0.5;

/* A derived count adds nothing to its counters, so its own target only breaks ties. */
static const double DERIVED_SLACK = 8;

/* In standard deviations: what noise can explain, and what leaves a ranking in doubt. */
static const double NOISE = 3, DOUBT = 2;

/* The prior weighs as much as this many samples. */
static const double PRIOR_SAMPLES = 1;

typedef struct {
    Flow *flow;
    Prior prior;
    Repairs repairs;
    double hot_count;
    bool *is_doubtful; /* by block */
    ArcTarget *targets;
} Rectifier;

static bool is_unseen(const Rectifier *rectifier, int number)
{
    const FlowArc *arc = &rectifier->flow->arcs.items[number];
    return rectifier->prior.is_live[number] && arc->count <= 0;
}

/* Whether noise could have put the first two arcs of a branch in their order, or the block on its
 * side of the hot count. */
static bool is_in_doubt(const Rectifier *rectifier, int block)
{
    const FlowLinks *out = &rectifier->prior.out;
    FlowArc best = {0}, second = {0};
    double total = 0;
    int live = 0;
    bool is_exact = true;
    for (int i = out->first[block]; i < out->first[block + 1]; i++) {
        const FlowArc *arc = &rectifier->flow->arcs.items[out->arcs[i]];
        if (!rectifier->prior.is_live[out->arcs[i]] || arc->is_fake)
            continue;
        total += (double)flow_arc_count(arc);
        is_exact &= arc->variance == 0;
        if (live++ == 0 || arc->count > best.count) {
            second = best;
            best = *arc;
        } else if (live == 2 || arc->count > second.count) {
            second = *arc;
        }
    }
    double unit = rectifier->flow->unit, pair = (double)best.count + (double)second.count;
    if (live < 2 || is_exact || total <= 0)
        return false;
    return (double)(best.count - second.count) < DOUBT * sqrt(unit * (fabs(pair) + unit)) ||
           fabs(total - rectifier->hot_count) < DOUBT * sqrt(unit * total);
}

static ArcTarget measured_target(const FlowArc *arc, bool is_unusual, double largest)
{
    double deviation = sqrt(arc->variance);
    if (arc->variance == 0)
        return (ArcTarget){arc->count, MIN(0, flow_arc_count(arc)), EXACT_SPREAD};
    if (isinf(arc->variance))
        return (ArcTarget){0, 0, DERIVED_SLACK * DERIVED_SLACK * largest};
    if (is_unusual && (double)arc->count < NOISE * deviation)
        return (ArcTarget){0, 0, fmax(deviation / (DERIVED_SLACK * DERIVED_SLACK), EXACT_SPREAD)};
    return (ArcTarget){MAX(arc->count, 0), 0,
                       arc->is_counted ? deviation : DERIVED_SLACK * deviation};
}

/* Nearly all calls return, so the counters on both sides of one must be equal unless they differ by
 * more than noise. That gives the redundancy which a spanning tree's counters otherwise lack. */
static void make_consistent(Arena *arena, const Rectifier *rectifier)
{
    Flow *flow = rectifier->flow;
    bool *returns = ARENA_ARRAY(arena, bool, flow->blocks);
    double largest = 1;
    for (int i = 0; i < flow->arcs.count; i++) {
        returns[flow->arcs.items[i].from] |= !flow->arcs.items[i].is_fake;
        largest = fmax(largest, (double)flow->arcs.items[i].count);
    }
    for (int i = 0; i < flow->arcs.count; i++) {
        const FlowArc *arc = &flow->arcs.items[i];
        rectifier->targets[i] = measured_target(arc, arc->is_fake && returns[arc->from], largest);
    }
    balance_flow(flow, rectifier->targets);
}

/* Shares the block's count, and the change that arrives from above, among its arcs. */
static void blend_block(const Rectifier *rectifier, int block, double *changes)
{
    const Flow *flow = rectifier->flow;
    const Prior *prior = &rectifier->prior;
    int first = prior->out.first[block], end = prior->out.first[block + 1];
    double total = 0, unseen = fmin(flow->unit, rectifier->hot_count) / 4;
    for (int i = first; i < end; i++)
        total += (double)MAX(flow->arcs.items[prior->out.arcs[i]].count, 0);
    bool shrinks = rectifier->repairs.misranking && rectifier->is_doubtful[block];
    double weight = shrinks || total == 0 ? PRIOR_SAMPLES * flow->unit : 0;
    double wanted = fmax(total + changes[block], 0);
    for (int i = first; i < end; i++) {
        int number = prior->out.arcs[i];
        const FlowArc *arc = &flow->arcs.items[number];
        ArcTarget *target = &rectifier->targets[number];
        double own = (double)flow_arc_count(arc);
        *target = (ArcTarget){flow_arc_count(arc), MIN(0, flow_arc_count(arc)), EXACT_SPREAD};
        if (arc->variance == 0 || !prior->is_live[number])
            continue;
        double count = wanted * (own + (weight * prior->share[number])) / (total + weight);
        if (rectifier->repairs.zero_count) {
            target->least = 1;
            if (own == 0 && (total > 0 || block == FLOW_ENTRY))
                count = fmax(count, unseen * prior->share[number]);
        }
        target->count = MAX(llround(count), target->least);
        target->spread = sqrt(fmax(count, 1) * flow->unit);
        changes[arc->to] += count - own;
    }
}

static void blend(Arena *arena, const Rectifier *rectifier)
{
    Flow *flow = rectifier->flow;
    double *changes = ARENA_ARRAY(arena, double, flow->blocks);
    for (int i = 0; i < flow->arcs.count; i++)
        rectifier->targets[i] = (ArcTarget){flow_arc_count(&flow->arcs.items[i]), 0, EXACT_SPREAD};
    for (int i = 0; i < rectifier->prior.order.count; i++)
        blend_block(rectifier, rectifier->prior.order.items[i], changes);
    if (rectifier->repairs.inconsistency)
        balance_flow(flow, rectifier->targets);
    else
        for (int i = 0; i < flow->arcs.count; i++)
            flow->arcs.items[i].count = rectifier->targets[i].count;
}

static bool is_exact(const Flow *flow)
{
    for (int i = 0; i < flow->arcs.count; i++)
        if (flow->arcs.items[i].variance > 0)
            return false;
    return true;
}

static void rectify_routine(Flow *flow, Repairs repairs, double hot_count, FlowErrors *found)
{
    int unbalanced = flow_unbalanced(flow);
    if (unbalanced == 0 && is_exact(flow))
        return;
    found->inconsistent += unbalanced;
    Arena *arena = arena_new();
    Rectifier rectifier = {.flow = flow,
                           .repairs = repairs,
                           .hot_count = hot_count,
                           .is_doubtful = ARENA_ARRAY(arena, bool, flow->blocks),
                           .targets = ARENA_ARRAY(arena, ArcTarget, flow->arcs.count + 1)};
    if (repairs.inconsistency)
        make_consistent(arena, &rectifier);
    rectifier.prior = prior_of(arena, flow);
    for (int i = 0; i < flow->arcs.count; i++)
        found->zero_count += is_unseen(&rectifier, i) && !flow->arcs.items[i].is_fake;
    for (int block = 0; block < flow->blocks; block++)
        found->misranked += rectifier.is_doubtful[block] = is_in_doubt(&rectifier, block);
    if (repairs.zero_count || repairs.misranking)
        blend(arena, &rectifier);
    arena_free(arena);
}

FlowErrors rectify(const Flows *flows, const CounterGroups *groups, Repairs repairs)
{
    FlowErrors found = {.inconsistent = groups_unequal(flows, groups)};
    double hot_count = flows_hot_count(flows);
    if (repairs.inconsistency)
        groups_pool(flows, groups);
    for (int i = 0; i < flows->count; i++)
        rectify_routine(flows->items[i], repairs, hot_count, &found);
    return found;
}
