/* Properties of the repairs, on seeded random graphs whose exact counts come from random walks. */
#include "profile/fdo/accuracy.h"
#include "profile/fdo/balance.h"
#include "profile/fdo/prior.h"
#include "support/unit_support.h"

#include <math.h>

enum { SEEDS = 150, MOST_BLOCKS = 40 };

static void add_arc(Arena *arena, Flow *flow, int from, int to, bool is_fake)
{
    VECTOR_PUSH(arena, &flow->arcs, (FlowArc){from, to, .is_fake = is_fake});
}

static int root_of(const int *parents, int block)
{
    while (parents[block] != block)
        block = parents[block];
    return block;
}

/* As gcc does: the entry and the exit are one, and fake arcs go on the tree first. */
static void choose_counters(Arena *arena, Flow *flow)
{
    int *parents = ARENA_ARRAY(arena, int, flow->blocks);
    for (int i = FLOW_EXIT + 1; i < flow->blocks; i++)
        parents[i] = i;
    for (int pass = 0; pass < 2; pass++)
        for (int i = 0; i < flow->arcs.count; i++) {
            FlowArc *arc = &flow->arcs.items[i];
            if (arc->is_fake != (pass == 0))
                continue;
            int from = root_of(parents, arc->from), to = root_of(parents, arc->to);
            arc->is_counted = from == to;
            parents[from] = to;
        }
}

static void walk(Arena *arena, Flow *flow, GRand *dice)
{
    FlowLinks out = flow_arcs_out(arena, flow);
    for (int i = g_rand_int_range(dice, 0, 60); i > 0; i--) {
        int times = 1 << g_rand_int_range(dice, 0, 16);
        for (int block = FLOW_ENTRY; block != FLOW_EXIT;) {
            int at = out.first[block];
            while (at + 1 < out.first[block + 1] && g_rand_int_range(dice, 0, 2 + (at % 7)) == 0 &&
                   (!flow->arcs.items[out.arcs[at + 1]].is_fake || i % 16 == 0))
                at++;
            flow->arcs.items[out.arcs[at]].count += times;
            block = flow->arcs.items[out.arcs[at]].to;
        }
    }
}

/* Has loops, irreducible ones too, switches, calls and a block that cannot be reached. */
static Flow random_flow(Arena *arena, uint32_t seed)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
    Flow flow = {.blocks = g_rand_int_range(dice, 4, MOST_BLOCKS)};
    int first = FLOW_EXIT + 1, last = flow.blocks - 2;
    add_arc(arena, &flow, FLOW_ENTRY, first, false);
    for (int block = first; block <= last; block++) {
        add_arc(arena, &flow, block, block == last ? FLOW_EXIT : block + 1, false);
        while (g_rand_boolean(dice))
            add_arc(arena, &flow, block, g_rand_int_range(dice, MAX(first, block - 4), last + 1),
                    false);
        if (g_rand_int_range(dice, 0, 3) == 0)
            add_arc(arena, &flow, block, FLOW_EXIT, true);
    }
    add_arc(arena, &flow, last + 1, last, false);
    choose_counters(arena, &flow);
    walk(arena, &flow, dice);
    return flow;
}

#define ONLY(flow) (&(Flows){(Flow *[]){(flow)}, 1, 0})
#define NO_GROUPS (&(CounterGroups){0})

static void assert_same_counts(const Flow *a, const Flow *b)
{
    for (int i = 0; i < a->arcs.count; i++)
        assert_int_equal(a->arcs.items[i].count, b->arcs.items[i].count);
}

/* Counts for itself, so as not to rest on flow_unbalanced. */
static void assert_conserved(const Flow *flow)
{
    int64_t surplus[MOST_BLOCKS] = {0};
    for (int i = 0; i < flow->arcs.count; i++) {
        const FlowArc *arc = &flow->arcs.items[i];
        assert_true(arc->count >= 0 || (arc->is_fake && arc->variance == 0));
        surplus[arc->from] -= arc->count;
        surplus[arc->to] += arc->count;
    }
    assert_int_equal(surplus[FLOW_ENTRY], -surplus[FLOW_EXIT]);
    for (int block = FLOW_EXIT + 1; block < flow->blocks; block++)
        assert_int_equal(surplus[block], 0);
}

static void exact_profiles_do_not_change(void **state)
{
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        Flow exact = random_flow(*state, seed), flow = flow_copy(*state, &exact);
        flow_set_sampling(&flow, &(Sampling){.unit = 1});
        assert_same_counts(&flow, &exact);
        CounterGroups groups = groups_learn(*state, ONLY(&flow), ONLY(&exact), 1);
        FlowErrors found = rectify(ONLY(&flow), &groups, ALL_REPAIRS);
        assert_int_equal(found.zero_count + found.inconsistent + found.misranked, 0);
        assert_same_counts(&flow, &exact);
    }
}

static void repair_conserves_flow_whatever_else_is_repaired(void **state)
{
    int broken = 0;
    for (uint32_t seed = 0; seed < 4 * SEEDS; seed++) {
        Flow flow = random_flow(*state, seed);
        accuracy_subsample(ONLY(&flow), pow(10, -1.0 - (seed % 5)), seed);
        if (seed % 3 == 0)
            flow_set_sampling(&flow, &(Sampling){flow.unit, 0.1, 5000});
        broken +=
            rectify(ONLY(&flow), NO_GROUPS, (Repairs){seed & 1, true, seed & 2}).inconsistent > 0;
        assert_conserved(&flow);
        /* gcc gets the counters alone, and must derive the same from them. */
        Flow derived = flow_copy(*state, &flow);
        flow_derive(&derived);
        assert_same_counts(&derived, &flow);
    }
    assert_true(broken > SEEDS);
}

static void each_switch_removes_its_kind_of_error(void **state)
{
    int raw_zeroes = 0, kept_zeroes = 0;
    double raw_overlap = 0, overlap = 0;
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        Flow exact = random_flow(*state, seed), raw = flow_copy(*state, &exact);
        accuracy_subsample(ONLY(&raw), 1e-4, seed);
        Flow none = flow_copy(*state, &raw), some = flow_copy(*state, &raw),
             all = flow_copy(*state, &raw);
        rectify(ONLY(&none), NO_GROUPS, (Repairs){0});
        rectify(ONLY(&some), NO_GROUPS, (Repairs){.inconsistency = true});
        rectify(ONLY(&all), NO_GROUPS, ALL_REPAIRS);
        assert_same_counts(&none, &raw);
        Accuracy before = accuracy_of(ONLY(&raw), ONLY(&exact));
        Accuracy after = accuracy_of(ONLY(&all), ONLY(&exact));
        assert_int_equal(after.errors.zero_count + after.errors.inconsistent, 0);
        assert_int_equal(all.arcs.items[all.arcs.count - 1].count, 0);
        raw_zeroes += before.errors.zero_count;
        kept_zeroes += accuracy_of(ONLY(&some), ONLY(&exact)).errors.zero_count;
        raw_overlap += before.unweighted_overlap;
        overlap += after.unweighted_overlap;
    }
    assert_true(raw_zeroes > SEEDS && kept_zeroes > SEEDS);
    assert_true(overlap > raw_overlap);
}

/* Arcs 1 and 2 go round a loop and leave it, and both are counted. */
static Flow loop(Arena *arena, int64_t rounds, int64_t exits, double unit)
{
    Flow flow = {.blocks = 3};
    VECTOR_PUSH(arena, &flow.arcs, (FlowArc){.from = FLOW_ENTRY, .to = 2});
    VECTOR_PUSH(arena, &flow.arcs, (FlowArc){2, 2, .is_counted = true, .count = rounds});
    VECTOR_PUSH(arena, &flow.arcs, (FlowArc){2, FLOW_EXIT, .is_counted = true, .count = exits});
    flow_set_sampling(&flow, &(Sampling){.unit = unit});
    return flow;
}

static void only_a_doubtful_branch_is_drawn_to_the_prior(void **state)
{
    Flow few = loop(*state, 1000, 1000, 1000), many = loop(*state, 500000, 900000, 1000);
    Repairs misranking = {.misranking = true};
    assert_int_equal(rectify(ONLY(&few), NO_GROUPS, misranking).misranked, 1);
    assert_true(few.arcs.items[1].count > few.arcs.items[2].count);
    assert_int_equal(rectify(ONLY(&many), NO_GROUPS, misranking).misranked, 0);
    assert_int_equal(many.arcs.items[1].count, 500000);
}

static void usual_counts_outweigh_the_shape(void **state)
{
    Flow flow = loop(*state, 0, 0, 1000), exact = loop(*state, 10, 990, 1);
    assert_true(prior_of(*state, &flow).share[1] > 0.8);
    groups_learn(*state, ONLY(&flow), ONLY(&exact), 1);
    assert_true(prior_of(*state, &flow).share[1] < 0.02);
}

static void groups_are_learnt_across_routines_and_dropped_if_refuted(void **state)
{
    Flow a = loop(*state, 9000, 1000, 1000), b = loop(*state, 13000, 90000, 1000);
    Flow exact[] = {loop(*state, 500, 200, 1), loop(*state, 500, 200, 1), loop(*state, 700, 300, 1),
                    loop(*state, 700, 300, 1), loop(*state, 700, 301, 1)};
    Flows flows = {(Flow *[]){&a, &b}, 2, 0};
    Flows runs[] = {{(Flow *[]){&exact[0], &exact[1]}, 2, 0},
                    {(Flow *[]){&exact[2], &exact[3]}, 2, 0},
                    {(Flow *[]){&exact[2], &exact[4]}, 2, 0}};
    assert_int_equal(groups_learn(*state, &flows, runs, 3).count, 1);
    CounterGroups groups = groups_learn(*state, &flows, runs, 2);
    assert_int_equal(rectify(&flows, &groups, (Repairs){.inconsistency = true}).inconsistent, 2);
    assert_int_equal(a.arcs.items[1].count, 11000);
    assert_int_equal(b.arcs.items[1].count, 11000);
    assert_int_equal(b.arcs.items[2].count, 90000);
}

static void the_surer_count_gives_way_less(void **state)
{
    Flow flow = loop(*state, 0, 0, 1);
    balance_flow(&flow, (ArcTarget[]){{1000, 0, 10}, {7, 0, 1}, {2000, 0, 40}});
    /* Least squares give 1059. */
    assert_in_range(flow.arcs.items[0].count, 1030, 1090);
    assert_int_equal(flow.arcs.items[1].count, 7);
    assert_conserved(&flow);
}

static void subsampling_has_the_mean_and_variance_of_sampling(void **state)
{
    for (int samples = 4; samples <= 400; samples *= 100) {
        double sum = 0, squares = 0, seeds = 1000;
        for (uint32_t seed = 0; seed < seeds; seed++) {
            Flow flow = loop(*state, samples * 1000, 0, 1);
            accuracy_subsample(ONLY(&flow), 1e-3, seed);
            sum += (double)flow.arcs.items[1].count / 1000;
            squares += pow(((double)flow.arcs.items[1].count / 1000) - samples, 2);
        }
        assert_true(fabs((sum / seeds / samples) - 1) < 0.05);
        assert_true(fabs((squares / seeds / samples) - 1) < 0.2);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(exact_profiles_do_not_change),
        ARENA_TEST(repair_conserves_flow_whatever_else_is_repaired),
        ARENA_TEST(each_switch_removes_its_kind_of_error),
        ARENA_TEST(only_a_doubtful_branch_is_drawn_to_the_prior),
        ARENA_TEST(usual_counts_outweigh_the_shape),
        ARENA_TEST(groups_are_learnt_across_routines_and_dropped_if_refuted),
        ARENA_TEST(the_surer_count_gives_way_less),
        ARENA_TEST(subsampling_has_the_mean_and_variance_of_sampling),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
