/* Selecting a target's winner from the best variants of its search. */
#include "tune/selection.h"

#include "project/compare.h"
#include "tune/candidate.h"
#include "tune/nesting.h"
#include "tune/replay/replay.h"
#include "tune/switch/turns.h"
#include "tune/trial.h"

#include <math.h>
#include <string.h>

enum { FINALISTS = 4, LEAST_ROUNDS = 3, MOST_ROUNDS = 7, MOST_FAILURES = 3 };

static const double finalist_margin = 1.2;   /* of the best cost */
static const double worthwhile_cost = 0.985; /* the confirmation asks for more, and knows better */

/* A round of timing the finalists that would take longer is left to the confirmation. */
static const double longest_round = 2.5;

/* The finalists behind switches are raced whatever the budget, unless that takes longer. */
static const double longest_race = 15;

typedef struct {
    Candidate *candidate;
    Pairs pairs;
} Finalist;

static int by_cost(const void *left, const void *right)
{
    const Candidate *a = *(Candidate *const *)left;
    const Candidate *b = *(Candidate *const *)right;
    return (a->cost > b->cost) - (a->cost < b->cost);
}

static int pick_finalists(TuneTarget *target, Finalist *finalists)
{
    CandidateList *all = &target->candidates;
    qsort((void *)all->items, (size_t)all->count, sizeof(Candidate *), by_cost);
    int count = 0;
    for (int i = 0; i < all->count && count < FINALISTS; i++)
        if (all->items[i]->cost > 0 &&
            all->items[i]->cost < fmin(1, finalist_margin * target->best->cost))
            finalists[count++] = (Finalist){.candidate = all->items[i]};
    return count;
}

/* Whether any of them stands behind the target's switch, so that they are not timed one by one. */
static bool take_turns(const TuneTarget *target, const Finalist *finalists, int count)
{
    for (int i = 0; i < count && target->switched.is_on; i++)
        if (!finalists[i].candidate->runs_alone)
            return true;
    return false;
}

static double round_seconds(const TuneTarget *target, int finalists)
{
    if (target->replay.sample_count == 0)
        return target->whole.run_seconds * (1 + finalists);
    double original = 0;
    for (int i = 0; i < target->replay.sample_count; i++)
        original += target->replay.baselines[replay_ranking_form(target)].seconds[i];
    return original * (1 + (finalists * target->best->cost));
}

static bool run_round(Tuner *tuner, TuneTarget *target, Finalist *finalists, int count)
{
    Measurement original = trial_measure(tuner, target, &target->original, 0);
    for (int i = 0; i < count && original.end == TRIAL_MEASURED; i++) {
        Candidate *candidate = finalists[i].candidate;
        if (isinf(candidate->cost))
            continue;
        Measurement again = trial_measure(tuner, target, candidate, 0);
        if (process_is_interrupted())
            return false;
        if (again.end == TRIAL_MEASURED)
            pairs_add(&finalists[i].pairs, original.cost, again.cost);
        else
            trial_fail(target, candidate, again.end, again.detail);
    }
    return original.end == TRIAL_MEASURED;
}

static Speedup speedup_of(const TuneTarget *target, const Finalist *finalist)
{
    Speedup speedup = {.ratio = 1 / finalist->candidate->cost};
    const Pairs *pairs = finalist->candidate->final ? finalist->candidate->final : &finalist->pairs;
    if (pairs->count >= 2)
        speedup = pairs_speedup(pairs);
    speedup.before = target->seconds;
    speedup.after = target->seconds / speedup.ratio;
    return speedup;
}

/* Of two variants that are about as fast, the shorter is the better to read: twice the new text has
 * to be paid for with 4% of speed. */
static double merit(const Candidate *candidate, double speedup)
{
    enum { FREE_BYTES = 1000 };
    return speedup / pow(1.04, log2((double)MAX(candidate->growth, FREE_BYTES)));
}

/* The best of many noisy trials is partly the luckiest, so the choice is made on new runs. */
static Candidate *race(Tuner *tuner, TuneTarget *target, double seconds)
{
    Finalist finalists[FINALISTS];
    int count = pick_finalists(target, finalists);
    double deadline = tuner_now() + seconds;
    bool runs = !tuner->is_hurried && !take_turns(target, finalists, count) &&
                (target->is_hottest || tuner_now() < tuner->deadline) &&
                round_seconds(target, count) < longest_round;
    for (int round = 0; runs && round < MOST_ROUNDS; round++)
        runs = (round < LEAST_ROUNDS || tuner_now() < deadline) &&
               run_round(tuner, target, finalists, count);
    bool has_raced = false;
    for (int i = 0; i < count; i++)
        has_raced |= finalists[i].candidate->final != NULL;
    Candidate *winner = NULL;
    for (int i = 0; i < count; i++) {
        const Candidate *candidate = finalists[i].candidate;
        if (isinf(candidate->cost) || (has_raced && !candidate->final && !candidate->runs_alone))
            continue;
        Speedup speedup = speedup_of(target, &finalists[i]);
        if (!winner || merit(finalists[i].candidate, speedup.ratio) >
                           merit(winner, target->result->speedup.ratio)) {
            winner = finalists[i].candidate;
            target->result->speedup = speedup;
        }
    }
    return winner;
}

static void add_contenders(Tuner *tuner, TuneTarget *target, Contenders *contenders)
{
    Finalist finalists[FINALISTS];
    int count = pick_finalists(target, finalists);
    if (target->calls <= count && target->switched.run_seconds * (1 + count) > longest_round)
        count = MIN(count, (int)target->calls - 1);
    for (int i = 0; i < count; i++) {
        Candidate *candidate = finalists[i].candidate;
        if (!candidate_is_prepared(candidate))
            candidate_prepare(tuner, target, candidate, NULL);
        if (!candidate->variant)
            continue;
        Contender *contender = ARENA_NEW(tuner->arena, Contender);
        contender->target = target;
        contender->candidate = candidate;
        VECTOR_PUSH(tuner->arena, contenders, contender);
    }
}

static void race_layer(Tuner *tuner, const TuneTargets *layer, double seconds)
{
    Contenders all = {0};
    for (int i = 0; i < layer->count; i++)
        add_contenders(tuner, layer->items[i], &all);
    turns_measure(tuner, &all, &(TurnsOrder){LEAST_ROUNDS, MOST_ROUNDS, tuner_now() + seconds});
    for (int i = 0; i < all.count && !process_is_interrupted(); i++) {
        const Contender *contender = all.items[i];
        const Measurement *last = &contender->measurement;
        if (last->end != TRIAL_MEASURED)
            trial_fail(contender->target, contender->candidate, last->end, last->detail);
        else if (contender->pairs.count >= 2)
            contender->candidate->final = &contender->pairs;
    }
}

/* It takes the place of the confirmation's timers, which cost more. */
void selection_race_switched(Tuner *tuner, const TuneTargets *targets, double seconds)
{
    TuneTargets left = {0};
    for (int i = 0; i < targets->count; i++)
        if (targets->items[i]->switched.is_on &&
            target_best_cost(targets->items[i]) < worthwhile_cost)
            VECTOR_PUSH(tuner->arena, &left, targets->items[i]);
    const double cost = tuner->build_seconds +
                        (LEAST_ROUNDS * reference_seconds(project_reference(tuner->project)));
    while (left.count > 0 && !tuner->is_hurried && !process_is_interrupted() &&
           cost < fmax(longest_race, tuner->deadline - tuner_now())) {
        const TuneTargets layer = nesting_take_layer(tuner->arena, tuner, &left);
        race_layer(tuner, &layer, seconds);
    }
}

/* Steps that nearly every variant has. */
static bool is_routine_step(const char *step)
{
    return g_regex_match_simple("^(checked .* at run time|named the tile sizes|gave each thread )",
                                step, G_REGEX_RAW, 0);
}

/* A variant is named by the last steps that make it or, if there are none, by its settings. */
static const char *name_variant(Tuner *tuner, TuneTarget *target, Candidate *candidate)
{
    enum { MOST_STEPS = 2 };
    GString *name = arena_string(tuner->arena);
    if (target->nest != WHOLE_PROGRAM && candidate->steps.count == 0 &&
        !candidate_is_prepared(candidate))
        candidate_prepare(tuner, target, candidate, NULL);
    const StringList all = candidate->steps;
    StringList steps = {0};
    for (int i = 0; i < all.count; i++)
        if (!is_routine_step(all.items[i]) &&
            (i == 0 || !g_str_equal(all.items[i], all.items[i - 1])))
            VECTOR_PUSH(tuner->arena, &steps, all.items[i]);
    steps = steps.count > 0 ? steps : all;
    g_string_append(name, steps.count > MOST_STEPS ? "..." : "");
    for (int i = MAX(steps.count - MOST_STEPS, 0); i < steps.count; i++)
        g_string_append_printf(name, "%s%s", name->len > 0 ? "; " : "", steps.items[i]);
    const Settings settings = name->len == 0 ? candidate->settings : (Settings){0};
    for (int i = 0; i < settings.count; i++)
        g_string_append_printf(name, "%s%s=%s", i > 0 ? ", " : "", settings.items[i].name,
                               settings.items[i].value);
    return name->len > 0 ? name->str : "the recipe's defaults";
}

/* `speedup` is 0 for a variant that was stopped before its end. */
static const char *describe_loser(Tuner *tuner, TuneTarget *target, Candidate *candidate,
                                  double speedup)
{
    Arena *arena = tuner->arena;
    int count = 0;
    for (int i = 0; i < target->candidates.count; i++)
        count += target->candidates.items[i]->cost > 0;
    const char *name = name_variant(tuner, target, candidate);
    if (candidate->falls_back)
        return arena_printf(arena,
                            "the run-time check of its best variant (%s) fails in most calls, as "
                            "when arrays overlap or sizes are small, so the original runs instead",
                            name);
    const int most = tuner->options->trials;
    const bool is_cut = target->result->has_untried_plans;
    const char *one = is_cut ? "the one variant that was tried" : "its only variant",
               *rest = !is_cut ? ""
                       : most > 0 && target->result->trials.count >= most
                           ? "; --trials left its other plans untried"
                           : "; the budget left its other plans untried";
    if (speedup == 0)
        return count == 1
                   ? arena_printf(arena, "%s (%s) was no faster, and was stopped early%s", one,
                                  name, rest)
                   : arena_printf(
                         arena,
                         "none of %d variants was faster; those that ran were stopped early%s",
                         count, rest);
    return count == 1
               ? arena_printf(arena, "%s (%s) was no faster: it ran at %.2fx%s", one, name, speedup,
                              rest)
               : arena_printf(arena, "none of %d variants was faster: the best (%s) ran at %.2fx%s",
                              count, name, speedup, rest);
}

/* The fastest candidate that gained nothing in its trial, or else one that was stopped early. */
static Candidate *best_loser(const TuneTarget *target)
{
    Candidate *best = NULL;
    for (int i = 0; i < target->candidates.count; i++) {
        Candidate *candidate = target->candidates.items[i];
        if (candidate->cost > worthwhile_cost && (!best || candidate->cost < best->cost) &&
            (isfinite(candidate->cost) ||
             target->result->trials.items[candidate->trial].end == TRIAL_TIMED_OUT))
            best = candidate;
    }
    return best;
}

/* The trial itself keeps the line of the recipe. */
static const char *without_recipe_line(const char *detail)
{
    const char *rest = strstr(detail, ": ");
    return rest && g_regex_match_simple("^[^ ]*\\.lua:\\d+: \\S+ was refused", detail, G_REGEX_RAW,
                                        0)
               ? rest + 2
               : detail;
}

static const char *why_no_winner(Tuner *tuner, TuneTarget *target)
{
    Arena *arena = tuner->arena;
    const NestResult *result = target->result;
    Candidate *loser = best_loser(target);
    if (loser)
        return describe_loser(tuner, target, loser, 1 / loser->cost);
    for (int i = 0; i < result->trials.count; i++)
        if (result->trials.items[i].end != TRIAL_MEASURED && result->trials.items[i].detail)
            return arena_printf(arena, "no variant could be used: %s",
                                without_recipe_line(result->trials.items[i].detail));
    if (result->trials.count > 0)
        return "no pass of the recipe changes it";
    return tuner->is_hurried
               ? "it was not tried"
               : "the time ran out before its first trial; a larger --budget gives it one";
}

void selection_pick_winner(Tuner *tuner, TuneTarget *target, double seconds)
{
    const char *why_not = NULL;
    bool is_inconclusive = false;
    Search *search = target->progress.search;
    target->result->has_untried_plans = !search || search_has_untried_plan(search);
    for (int failures = 0; target->best && failures < MOST_FAILURES; failures++) {
        Candidate *winner = race(tuner, target, seconds);
        if (process_is_interrupted())
            return;
        const Speedup *speedup = &target->result->speedup;
        if (winner && 1 / speedup->ratio > worthwhile_cost) {
            is_inconclusive = speedup_is_inconclusive(speedup);
            why_not = is_inconclusive
                          ? arena_printf(tuner->arena,
                                         "its best variant runs at %s, which is inconclusive",
                                         speedup_describe(tuner->arena, speedup))
                          : describe_loser(tuner, target, winner, speedup->ratio);
            break;
        }
        if (winner && trial_verify(tuner, target, winner)) {
            target->best = winner;
            target->is_decided = true;
            return;
        }
        if (process_is_interrupted())
            return;
    }
    target->best = NULL;
    target->is_decided = true;
    target->result->speedup = (Speedup){0};
    target->result->is_inconclusive = is_inconclusive;
    target->result->why_not = why_not ? why_not : why_no_winner(tuner, target);
}
