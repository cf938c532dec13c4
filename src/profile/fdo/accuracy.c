/* Subsampling exact counts, and judging the result by them. */
#include "profile/fdo/accuracy.h"

#include <math.h>

/* From this variance on, a binomial is as good as normal. */
static const double NORMAL_FROM = 100;

static double uniform(GRand *generator)
{
    return 1 - g_rand_double(generator);
}

static double binomial(GRand *generator, double trials, double chance)
{
    double variance = trials * chance * (1 - chance), kept = -1;
    if (variance >= NORMAL_FROM) {
        double normal = sqrt(-2 * log(uniform(generator)));
        normal *= cos(2 * G_PI * uniform(generator));
        return fmax(0, round((trials * chance) + (normal * sqrt(variance))));
    }
    /* The gaps between kept increments are geometric. */
    double at = 0;
    while (at <= trials) {
        at += floor(log(uniform(generator)) / log1p(-chance)) + 1;
        kept++;
    }
    return kept;
}

void accuracy_subsample(const Flows *flows, double rate, uint32_t seed)
{
    g_autoptr(GRand) generator = g_rand_new_with_seed(seed);
    for (int i = 0; i < flows->count; i++) {
        Flow *flow = flows->items[i];
        for (int j = 0; j < flow->arcs.count; j++) {
            FlowArc *arc = &flow->arcs.items[j];
            if (arc->is_counted)
                arc->count = llround(binomial(generator, (double)arc->count, rate) / rate);
        }
        flow_set_sampling(flow, &(Sampling){.unit = 1 / rate});
    }
}

/* What is summed over one of the two profiles. */
typedef struct {
    const Flow *flow;
    double total, hot_count;
} Side;

static double count_of(const Side *side, int arc)
{
    const FlowArc *own = &side->flow->arcs.items[arc];
    return own->is_fake ? 0 : (double)flow_arc_count(own);
}

static Side side_of(const Flows *flows)
{
    Side side = {.hot_count = flows_hot_count(flows)};
    for (int i = 0; i < flows->count; i++) {
        side.flow = flows->items[i];
        for (int j = 0; j < side.flow->arcs.count; j++)
            side.total += count_of(&side, j);
    }
    side.total = fmax(side.total, 1);
    return side;
}

typedef struct {
    double total;
    int leader; /* the arc that is taken most; -1 in a tie */
    int ways;
} Branch;

static Branch branch_at(const Side *side, const FlowLinks *out, int block)
{
    Branch branch = {.leader = -1};
    double most = 0;
    for (int i = out->first[block]; i < out->first[block + 1]; i++) {
        double count = count_of(side, out->arcs[i]);
        branch.total += count;
        branch.ways += !side->flow->arcs.items[out->arcs[i]].is_fake;
        if (count >= most)
            branch.leader = count > most ? out->arcs[i] : -1;
        most = fmax(most, count);
    }
    return branch;
}

/* Returns whether the block is a branch that ran. */
static bool judge_block(const Side *own, const Side *exact, const FlowLinks *out, int block,
                        Accuracy *accuracy)
{
    Branch seen = branch_at(own, out, block), real = branch_at(exact, out, block);
    bool is_branch = real.ways > 1 && real.total > 0;
    accuracy->errors.misranked +=
        (is_branch && real.leader >= 0 && seen.leader != real.leader) ||
        (seen.total >= own->hot_count) != (real.total >= exact->hot_count);
    for (int i = out->first[block]; i < out->first[block + 1]; i++) {
        double count = count_of(own, out->arcs[i]), truth = count_of(exact, out->arcs[i]);
        accuracy->errors.zero_count += truth > 0 && count == 0;
        accuracy->overlap += fmin(count / own->total, truth / exact->total);
        if (is_branch && seen.total > 0)
            accuracy->unweighted_overlap += fmin(count / seen.total, truth / real.total);
    }
    return is_branch;
}

Accuracy accuracy_of(const Flows *flows, const Flows *exact)
{
    Accuracy accuracy = {0};
    Side own = side_of(flows), real = side_of(exact);
    int branches = 0;
    Arena *arena = arena_new();
    for (int i = 0; i < flows->count; i++) {
        own.flow = flows->items[i];
        real.flow = exact->items[i];
        FlowLinks out = flow_arcs_out(arena, own.flow);
        for (int block = 0; block < own.flow->blocks; block++)
            branches += judge_block(&own, &real, &out, block, &accuracy);
        accuracy.errors.inconsistent += flow_unbalanced(own.flow);
    }
    arena_free(arena);
    accuracy.overlap = fmin(accuracy.overlap, 1);
    accuracy.unweighted_overlap = branches ? accuracy.unweighted_overlap / branches : 1;
    return accuracy;
}
