/* A beam search over moves. A state is the nest after some moves. Each strategy that suits a state
 * is tried on it, and gives a plan or refusals. The refusals and the state's traits suggest the
 * next moves, of whose results the few most promising are kept.
 *
 * A move must earn its place in a plan: a strategy is offered again only if it is refused in fewer
 * places than after fewer moves, or if the moves have changed the nest's depth or given it a model.
 */
#include "plan/beam.h"

#include "model/budget.h"
#include "plan/hash.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    BEAM_WIDTH = 3,
    MOST_MOVES = 4,
    MOST_PLANS_WITH_MOVES = 8,
    PRELUDE_ROUNDS = 2,
    ENOUGH_PLANS = 3,
    /* In the units of work_of_pass. */
    WORK_A_CALL = 100,
    LEAST_WORK = 20000,
    WORK_FOR_ALL = 150000, /* beyond that, for a nest that takes all of the time */
};

static const double LEAST_SECONDS = 0.1, HOT_SHARE = 0.05;

/* What keeps a compiler from vectorizing a loop. */
static const unsigned HINDRANCES =
    TRAIT_CARRIES | TRAIT_INDIRECT | TRAIT_BRANCHY | TRAIT_TESTS | TRAIT_SHORT | TRAIT_CALLS;

typedef struct State State;
struct State {
    const State *parent; /* NULL after the prelude alone */
    const NestStrategy *move;
    int moves;
    const char *name, *steps; /* of the moves, to be continued */
    const Draft *draft;
    Traits traits;
    GHashTable *obstacles; /* as "CODE" and "PASS/CODE" */
    GHashTable **refused;  /* for each strategy, its part of those; NULL if it was not tried */
    double promise;
    int serial;
};

typedef VECTOR(State *) States;

typedef struct {
    Plan plan;
    int strategy; /* its rank */
    int shape, refusals;
    bool misses_core;
    int turn; /* how many better plans end with the same strategy */
    int serial;
} Offer;

typedef struct {
    Arena *arena;
    const Repertoire *repertoire;
    const PlanTarget *target;
    Rehearsal *rehearsal;
    GHashTable *states, *results; /* the hashes of those that have been seen */
    VECTOR(Offer) offers;
    bool is_settled;
    double work_left;
    double
        deadline; /* in processor time, for nests whose analysis is slower than their size tells */
    double seconds;       /* that it was given */
    double model_seconds; /* what the last traits took */
} Beam;

static bool add_hash(Beam *beam, GHashTable *seen, const Draft *draft)
{
    return g_hash_table_add(
        seen, arena_printf(beam->arena, "%" G_GINT64_MODIFIER "x", hash_of_changes(draft->unit)));
}

/* About what one call of a pass costs. A model's cost grows fast with its depth. */
static double work_of_pass(const Traits *traits)
{
    const int depth = traits->has & TRAIT_MODELLED ? traits->depth : MIN(traits->depth, 2);
    return (WORK_A_CALL + traits->size) * pow(3, MAX(depth - 2, 0));
}

static double processor_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static bool can_go_on(const Beam *beam)
{
    return beam->work_left > 0 && processor_seconds() < beam->deadline;
}

/* The processor time that one analysis may take. Each trial of a plan would take that long again,
 * which only a hot nest repays, and mostly its first plan. Passes that need little more than the
 * model always get through. */
static double patience(const Beam *beam)
{
    const double left = beam->deadline - processor_seconds();
    return fmax(beam->offers.count ? left / 3 : left * 2 / 3, 0.05 + 3 * beam->model_seconds);
}

static bool has_run_out(const PassLog *log)
{
    for (int i = 0; i < log->events.count; i++)
        if (log->events.items[i].refusal &&
            g_str_equal(log->events.items[i].refusal->code, "too-complex"))
            return true;
    return false;
}

static Rehearsed rehearse(Beam *beam, const State *state, const char *steps)
{
    const char *helpers = spelling_of_helpers(beam->arena, beam->repertoire, steps);
    Analysis *analysis = beam->repertoire->context->analysis;
    budget_limit(analysis, patience(beam));
    Rehearsed result = rehearsal_run(beam->rehearsal, state->draft,
                                     arena_printf(beam->arena, "%s%s", helpers, steps));
    budget_limit(analysis, INFINITY);
    if ((state->traits.has & TRAIT_MODELLED) && has_run_out(&result.log))
        result.draft = NULL;
    beam->work_left -= result.applications * work_of_pass(&state->traits);
    Diag diag = diag_to_stderr();
    if (result.fault)
        diag_warning(&diag, beam->target->nest.span,
                     "a strategy was dropped, which is a bug in whet: %s", result.fault);
    return result;
}

static void examine(Beam *beam, State *state)
{
    const Site site = unit_find_handle(state->draft->unit, state->draft->handle);
    const double start = processor_seconds();
    state->traits = traits_of(beam->repertoire->context, &site);
    beam->model_seconds = processor_seconds() - start;
    state->obstacles = arena_string_table(beam->arena);
    state->refused = ARENA_ARRAY(beam->arena, GHashTable *, beam->repertoire->all.strategies.count);
    for (int i = 0; i < state->traits.obstacles.count; i++)
        g_hash_table_add(state->obstacles, (void *)state->traits.obstacles.items[i]);
}

static bool suits(const Beam *beam, const State *state, const NestStrategy *piece)
{
    const unsigned has = state->traits.has & ~(beam->is_settled ? (unsigned)TRAIT_OPEN : 0);
    return (has & piece->needs) == piece->needs && !(has & piece->shuns);
}

static bool addresses(const NestStrategy *move, GHashTable *obstacles)
{
    for (int i = 0; i < move->reasons.count; i++)
        if (g_hash_table_contains(obstacles, move->reasons.items[i]))
            return true;
    return false;
}

static bool is_suggested(const Beam *beam, const State *state, const NestStrategy *move)
{
    bool has_reason = addresses(move, state->obstacles);
    for (int i = 0; i < move->reasons.count; i++)
        has_reason |= (state->traits.has & trait_named(move->reasons.items[i])) != 0;
    return has_reason && suits(beam, state, move);
}

/* The state after a move; NULL if that fails or leads to a state that has been seen. */
static State *make_move(Beam *beam, const State *state, const NestStrategy *move)
{
    Arena *arena = beam->arena;
    const char *steps = spelling_of(arena, beam->repertoire, move, &state->traits);
    const Draft *draft = rehearse(beam, state, steps).draft;
    if (!draft || draft == state->draft || !add_hash(beam, beam->states, draft))
        return NULL;
    State *next = ARENA_NEW(arena, State);
    *next = (State){.parent = state,
                    .move = move,
                    .moves = state->moves + 1,
                    .name = arena_printf(arena, "%s%s+", state->name, move->name),
                    .steps = arena_printf(arena, "%s%s", state->steps, steps),
                    .draft = draft,
                    .serial = (int)g_hash_table_size(beam->states)};
    examine(beam, next);
    next->traits.has |= move->pays ? TRAIT_IMPROVED : 0;
    return next;
}

static void add_guard(Beam *beam, State *state, const char *step)
{
    const Draft *draft = rehearse(beam, state, step).draft;
    if (!draft)
        return;
    state->draft = draft;
    state->steps = arena_printf(beam->arena, "%s%s", state->steps, step);
}

/* The state after the moves that every plan starts with. One may clear the way for an earlier one.
 */
static State *prepare(Beam *beam)
{
    const NestStrategyList *moves = &beam->repertoire->all.moves;
    State *state = ARENA_NEW(beam->arena, State);
    *state = (State){.name = "", .steps = "", .draft = rehearsal_start(beam->rehearsal)};
    examine(beam, state);
    state->traits.has |= beam->target->nest.is_shared ? TRAIT_SHARED : 0;
    add_hash(beam, beam->states, state->draft);
    add_hash(beam, beam->results, state->draft);
    for (int i = 0; i < PRELUDE_ROUNDS * moves->count; i++) {
        const NestStrategy *move = &moves->items[i % moves->count];
        State *next =
            move->settles && is_suggested(beam, state, move) ? make_move(beam, state, move) : NULL;
        if (!next)
            continue;
        next->traits.has |= state->traits.has & TRAIT_IMPROVED;
        state = next;
    }
    if (state->traits.has & TRAIT_MODELLED)
        add_guard(beam, state, spelling_of_guard(beam->arena, &state->traits));
    return state;
}

static bool is_about(Beam *beam, const char *steps, const char *pass)
{
    const char *call = arena_printf(beam->arena, ":apply(\"%s\"", pass);
    return strstr(steps, call) ||
           strstr(strategy_helpers(beam->arena, &beam->repertoire->all, steps)->str, call);
}

/* Notes why the passes that the steps are about were refused. Returns in how many places. */
static int add_refusals(Beam *beam, const char *steps, const PassLog *log, GHashTable *obstacles)
{
    Arena *arena = beam->arena;
    int count = 0;
    for (int i = 0; i < log->events.count; i++) {
        const PassEvent *event = &log->events.items[i];
        if (!event->refusal || !is_about(beam, steps, event->pass))
            continue;
        count++;
        g_hash_table_add(obstacles, (void *)event->refusal->code);
        g_hash_table_add(obstacles,
                         arena_printf(arena, "%s/%s", event->pass, event->refusal->code));
    }
    return count;
}

/* Whether the passes that the steps are about were refused at the core, and fired only beside it.
 */
static bool misses_core(Beam *beam, Span core, const char *steps, const PassLog *log)
{
    bool is_refused = false;
    for (int i = 0; core.source && i < log->events.count; i++) {
        const PassEvent *event = &log->events.items[i];
        if (!is_about(beam, steps, event->pass))
            continue;
        if (!event->refusal && span_contains(event->span, core))
            return false;
        is_refused |= event->refusal && span_contains(core, event->span);
    }
    return is_refused;
}

static int shape_of(const Traits *traits)
{
    return 2 * traits->depth + !(traits->has & TRAIT_MODELLED);
}

/* The fewest refusals with which the strategy has been offered for this shape after fewer moves. */
static int refusals_to_beat(const Beam *beam, const State *state, int strategy)
{
    int fewest = INT_MAX;
    if (beam->repertoire->all.strategies.items[strategy].needs & TRAIT_IMPROVED)
        return fewest;
    for (int i = 0; i < beam->offers.count; i++) {
        const Offer *offer = &beam->offers.items[i];
        if (offer->strategy == strategy && offer->shape == shape_of(&state->traits) &&
            offer->plan.moves < state->moves)
            fewest = MIN(fewest, offer->refusals);
    }
    return fewest;
}

/* Whether the last move can have changed what becomes of a strategy. Where the model sees the whole
 * nest, trying is costly, and refusals tell all that is in the way. */
static bool may_have_helped(const State *state, int strategy)
{
    const State *parent = state->parent;
    return !parent || !parent->refused[strategy] || (parent->traits.has & TRAIT_OBSCURE) ||
           (parent->traits.has & ~state->traits.has & HINDRANCES) ||
           state->traits.depth != parent->traits.depth ||
           addresses(state->move, parent->refused[strategy]);
}

static void try_strategy(Beam *beam, State *state, int rank)
{
    Arena *arena = beam->arena;
    const NestStrategy *strategy = &beam->repertoire->all.strategies.items[rank];
    const int to_beat = refusals_to_beat(beam, state, rank);
    if (!suits(beam, state, strategy) || to_beat == 0)
        return;
    if (!may_have_helped(state, rank)) {
        state->refused[rank] = state->parent->refused[rank];
        return;
    }
    const char *steps = spelling_of(arena, beam->repertoire, strategy, &state->traits);
    const Rehearsed result = rehearse(beam, state, steps);
    state->refused[rank] = arena_string_table(arena);
    add_refusals(beam, steps, &result.log, state->refused[rank]);
    const int refusals = add_refusals(beam, steps, &result.log, state->obstacles);
    const bool is_idle = result.draft == state->draft && !(strategy->needs & TRAIT_IMPROVED);
    if (!result.draft || is_idle || refusals >= to_beat ||
        !add_hash(beam, beam->results, result.draft))
        return;
    const Plan plan = {arena_printf(arena, "%s%s", state->name, strategy->name),
                       arena_printf(arena, "%s%s", state->steps, steps),
                       result.draft,
                       state->moves,
                       result.log,
                       strategy->is_last,
                       .seeks_vectors = strategy->seeks_vectors};
    const Offer offer = {plan,
                         rank,
                         shape_of(&state->traits),
                         refusals,
                         misses_core(beam, state->traits.core, steps, &result.log),
                         .serial = beam->offers.count};
    VECTOR_PUSH(arena, &beam->offers, offer);
    beam->is_settled |= strategy->settles;
}

/* Past its time, a hot nest without moves goes on until it has a few plans and is far over. */
static bool is_due(const Beam *beam, const State *state, const NestStrategy *strategy)
{
    if (state->moves)
        return can_go_on(beam) || (strategy->needs & TRAIT_IMPROVED);
    const double late = processor_seconds() - beam->deadline;
    if (late < 0 || strategy->is_cheap)
        return true;
    return beam->target->share >= HOT_SHARE &&
           (strategy->is_last ? !beam->offers.count
                              : late < beam->seconds || beam->offers.count < ENOUGH_PLANS);
}

static void try_strategies(Beam *beam, State *state)
{
    const int before = beam->offers.count;
    const NestStrategyList *all = &beam->repertoire->all.strategies;
    for (int i = 0; i < all->count; i++)
        if (is_due(beam, state, &all->items[i]))
            try_strategy(beam, state, i);
    state->promise += beam->offers.count > before ? 0.25 : 0;
}

static bool has_made(const State *state, const NestStrategy *move)
{
    for (; state; state = state->parent)
        if (state->move == move)
            return true;
    return false;
}

/* A move is good if the model sees more after it, or finds less in the way of vectors. */
static double promise_of(const State *state)
{
    const Traits *now = &state->traits, *was = &state->parent->traits;
    int removed =
        __builtin_popcount(was->has & HINDRANCES) - __builtin_popcount(now->has & HINDRANCES);
    for (int i = 0; i < was->obstacles.count; i++)
        removed += !g_hash_table_contains(state->obstacles, was->obstacles.items[i]);
    return state->parent->promise + 4 * (now->clarity - was->clarity) + removed +
           (state->move->pays ? 0.5 : 0);
}

static void add_successors(Beam *beam, const State *state, States *successors)
{
    const NestStrategyList *moves = &beam->repertoire->all.moves;
    for (int i = 0; i < moves->count; i++) {
        const NestStrategy *move = &moves->items[i];
        /* Slow strategies must not crowd out what may pay by itself. */
        const bool is_owed = move->pays && !state->moves && beam->target->share >= HOT_SHARE;
        if (!is_owed && !can_go_on(beam))
            continue;
        State *next = is_suggested(beam, state, move) && !has_made(state, move)
                          ? make_move(beam, state, move)
                          : NULL;
        if (!next)
            continue;
        next->promise = promise_of(next);
        VECTOR_PUSH(beam->arena, successors, next);
    }
}

static int more_promising_first(const void *left, const void *right)
{
    const State *a = *(State *const *)left, *b = *(State *const *)right;
    if (a->promise != b->promise)
        return a->promise < b->promise ? 1 : -1;
    return a->serial - b->serial;
}

static States advance(Beam *beam, const States *states)
{
    States next = {0};
    for (int i = 0; i < states->count; i++)
        add_successors(beam, states->items[i], &next);
    if (next.count)
        qsort((void *)next.items, (size_t)next.count, sizeof(State *), more_promising_first);
    /* A single move that may pay is offered even if the search does not go on from it. */
    const NestStrategyList *all = &beam->repertoire->all.strategies;
    for (int i = BEAM_WIDTH; i < next.count && next.items[i]->moves == 1; i++)
        for (int k = 0; k < all->count; k++)
            if (all->items[k].needs & TRAIT_IMPROVED)
                try_strategy(beam, next.items[i], k);
    next.count = MIN(next.count, BEAM_WIDTH);
    for (int i = 0; i < next.count; i++) {
        State *state = next.items[i];
        if (state->traits.has & ~state->parent->traits.has & TRAIT_MODELLED)
            add_guard(beam, state, "nest:try(\"guard\")\n");
        try_strategies(beam, state);
    }
    return next;
}

static bool is_better(const Offer *a, const Offer *b)
{
    return a->shape == b->shape && a->refusals != b->refusals ? a->refusals < b->refusals
                                                              : a->serial < b->serial;
}

/* Each strategy's best plan comes before any strategy's second. */
static int earlier_offer_first(const void *left, const void *right)
{
    const Offer *a = left, *b = right;
    if (a->turn != b->turn)
        return a->turn - b->turn;
    return a->strategy != b->strategy ? a->strategy - b->strategy : a->serial - b->serial;
}

/* Where the model saw all of a nest from the start, its own strategies lead. */
static void choose(Beam *beam, bool is_clear, Plans *plans)
{
    Offer *offers = beam->offers.items;
    const int count = beam->offers.count;
    bool has_leader = !is_clear;
    for (int i = 0; i < count; i++) {
        for (int k = 0; k < count; k++)
            offers[i].turn +=
                offers[k].strategy == offers[i].strategy && is_better(&offers[k], &offers[i]);
        if (offers[i].misses_core) {
            offers[i].turn++;
            continue;
        }
        if (is_clear && !offers[i].plan.moves && !offers[i].plan.is_minor)
            offers[i].turn = -1;
        const NestStrategy *strategy = &beam->repertoire->all.strategies.items[offers[i].strategy];
        if (!has_leader && !offers[i].plan.moves && (strategy->leads || strategy->settles)) {
            offers[i].turn = -2;
            has_leader = true;
        }
    }
    if (count)
        qsort(offers, (size_t)count, sizeof *offers, earlier_offer_first);
    for (int i = 0, with_moves = 0; i < count; i++)
        if (!offers[i].plan.moves || with_moves++ < MOST_PLANS_WITH_MOVES)
            VECTOR_PUSH(beam->arena, &plans->list, offers[i].plan);
}

Plans beam_search(Arena *arena, const Repertoire *repertoire, const PlanTarget *target,
                  double seconds)
{
    Beam beam = {.arena = arena,
                 .repertoire = repertoire,
                 .target = target,
                 .rehearsal =
                     rehearsal_new(arena, repertoire->context, target->unit, target->nest.handle),
                 .states = arena_string_table(arena),
                 .results = arena_string_table(arena),
                 .deadline = processor_seconds() + LEAST_SECONDS + seconds,
                 .seconds = seconds};
    const State *prepared = prepare(&beam);
    Plans plans = {.prelude = prepared->steps,
                   .original = rehearsal_start(beam.rehearsal),
                   .prepared = prepared->draft,
                   .is_modelled = prepared->traits.has & TRAIT_MODELLED,
                   .is_irregular = target->nest.refusal ||
                                   (prepared->traits.has &
                                    (TRAIT_BRANCHY | TRAIT_TESTS | TRAIT_INDIRECT | TRAIT_CALLS))};
    State start = {.name = "",
                   .steps = "",
                   .draft = prepared->draft,
                   .traits = prepared->traits,
                   .obstacles = prepared->obstacles,
                   .refused = prepared->refused};
    try_strategies(&beam, &start);
    /* A nest that the model sees whole, and that has plans, gets only the work that those left. */
    const bool is_clear = !(start.traits.has & TRAIT_OBSCURE);
    beam.work_left = (is_clear && beam.offers.count ? beam.work_left : 0) + LEAST_WORK +
                     WORK_FOR_ALL * target->share;
    States states = {(State *[]){&start}, 1, 0};
    for (int moves = 0; moves < MOST_MOVES && !beam.is_settled; moves++)
        states = advance(&beam, &states);
    choose(&beam, is_clear && !target->nest.refusal, &plans);
    return plans;
}
