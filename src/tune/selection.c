/* Selecting a subject's winner from the best variants of its search. */
#include "tune/selection.h"

#include "tune/replay/replay.h"
#include "tune/statistics.h"
#include "tune/trial.h"

#include <math.h>

enum { FINALISTS = 4, LEAST_ROUNDS = 3, MOST_ROUNDS = 7, MOST_FAILURES = 3 };

static const double finalist_margin = 1.2;   /* of the best cost */
static const double worthwhile_cost = 0.985; /* the confirmation asks for more, and knows better */

/* A round of the final that would take longer is left to the confirmation. */
static const double longest_round = 2.5;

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

static int pick_finalists(Subject *subject, Finalist *finalists)
{
    CandidateList *all = &subject->candidates;
    qsort((void *)all->items, (size_t)all->count, sizeof(Candidate *), by_cost);
    int count = 0;
    for (int i = 0; i < all->count && count < FINALISTS; i++)
        if (all->items[i]->cost > 0 &&
            all->items[i]->cost < fmin(1, finalist_margin * subject->best->cost))
            finalists[count++] = (Finalist){.candidate = all->items[i]};
    return count;
}

static double round_seconds(const Subject *subject, int finalists)
{
    if (subject->replay.sample_count == 0)
        return subject->whole.run_seconds * (1 + finalists);
    double original = 0;
    for (int i = 0; i < subject->replay.sample_count; i++)
        original += subject->replay.baselines[replay_ranking_form(subject)].seconds[i];
    return original * (1 + (finalists * subject->best->cost));
}

static bool run_round(Tuner *tuner, Subject *subject, Finalist *finalists, int count)
{
    Measurement original = trial_measure(tuner, subject, &subject->original, 0);
    for (int i = 0; i < count && original.end == TRIAL_MEASURED; i++) {
        Candidate *candidate = finalists[i].candidate;
        if (isinf(candidate->cost))
            continue;
        Measurement again = trial_measure(tuner, subject, candidate, 0);
        if (process_is_interrupted())
            return false;
        if (again.end == TRIAL_MEASURED)
            pairs_add(&finalists[i].pairs, original.cost, again.cost);
        else
            trial_fail(subject, candidate, again.end, again.detail);
    }
    return original.end == TRIAL_MEASURED;
}

static Speedup speedup_of(const Subject *subject, const Finalist *finalist)
{
    Speedup speedup = {.ratio = 1 / finalist->candidate->cost};
    if (finalist->pairs.count >= 2)
        speedup = pairs_speedup(&finalist->pairs);
    speedup.before = subject->seconds;
    speedup.after = subject->seconds / speedup.ratio;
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
static Candidate *race(Tuner *tuner, Subject *subject, double seconds)
{
    Finalist finalists[FINALISTS];
    int count = pick_finalists(subject, finalists);
    double deadline = tuner_now() + seconds;
    bool runs = !tuner->is_hurried && round_seconds(subject, count) < longest_round;
    for (int round = 0; runs && round < MOST_ROUNDS; round++)
        runs = (round < LEAST_ROUNDS || tuner_now() < deadline) &&
               run_round(tuner, subject, finalists, count);
    Candidate *winner = NULL;
    for (int i = 0; i < count; i++) {
        if (isinf(finalists[i].candidate->cost))
            continue;
        Speedup speedup = speedup_of(subject, &finalists[i]);
        if (!winner || merit(finalists[i].candidate, speedup.ratio) >
                           merit(winner, subject->result->speedup.ratio)) {
            winner = finalists[i].candidate;
            subject->result->speedup = speedup;
        }
    }
    return winner;
}

static const char *why_no_winner(Arena *arena, const Subject *subject)
{
    const NestResult *result = subject->result;
    for (int i = 0; i < subject->candidates.count; i++) {
        const Candidate *candidate = subject->candidates.items[i];
        if (candidate->cost > 0 && (isfinite(candidate->cost) ||
                                    result->trials.items[candidate->trial].end == TRIAL_TIMED_OUT))
            return subject->candidates.count == 1
                       ? "its one variant was no faster"
                       : arena_printf(arena, "none of %d variants was faster",
                                      subject->candidates.count);
    }
    for (int i = 0; i < result->trials.count; i++)
        if (result->trials.items[i].end != TRIAL_MEASURED && result->trials.items[i].detail)
            return arena_printf(arena, "no variant could be used: %s",
                                result->trials.items[i].detail);
    return result->trials.count ? "no pass of the recipe changes it" : "it was not tried";
}

void selection_pick_winner(Tuner *tuner, Subject *subject, double seconds)
{
    const char *open = NULL;
    for (int failures = 0; subject->best && failures < MOST_FAILURES; failures++) {
        Candidate *winner = race(tuner, subject, seconds);
        if (process_is_interrupted())
            return;
        const Speedup *speedup = &subject->result->speedup;
        if (winner && 1 / speedup->ratio > worthwhile_cost) {
            if (speedup_is_inconclusive(speedup))
                open =
                    arena_printf(tuner->arena, "its best variant runs at %s, which is inconclusive",
                                 speedup_describe(tuner->arena, speedup));
            break;
        }
        if (winner && trial_verify(tuner, subject, winner)) {
            subject->best = winner;
            subject->is_decided = true;
            return;
        }
        if (process_is_interrupted())
            return;
    }
    subject->best = NULL;
    subject->is_decided = true;
    subject->result->speedup = (Speedup){0};
    subject->result->is_inconclusive = open != NULL;
    subject->result->why_not = open ? open : why_no_winner(tuner->arena, subject);
}
