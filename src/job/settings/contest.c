/* Timing whole builds in turns. */
#include "job/settings/contest.h"

#include "project/compare.h"
#include "tune/tuner.h"

#include <math.h>

enum { FEWEST_ROUNDS = 2, USUAL_ROUNDS = 3, PATIENT_ROUNDS = 8, MOST_ROUNDS = 30 };

/* Short runs are noisy, so they are repeated for this long. */
static const double SHORTEST_SECONDS = 1;

/* A gain of this size shows in one round. */
static const double OBVIOUS_RATIO = 1.3;

/* One of this size is worth some runs past the deadline. */
static const double LARGE_RATIO = 1.08;

Outcome entrant_run(Arena *arena, Project *project, const Entrant *entrant)
{
    const double limit = 20 + (5 * reference_seconds(project_reference(project)));
    return project_run(arena, project, entrant->build,
                       entrant->environment.count > 0 ? &entrant->environment : NULL, limit);
}

/* Each round starts with another entrant, so that a drift favours none. */
static bool run_round(Contest *contest)
{
    double seconds[CONTEST_MOST_ENTRANTS] = {0};
    for (int i = 0; i < contest->count && !contest->has_failed; i++) {
        const int at = (contest->pairs[0].count + i) % contest->count;
        Arena *arena = arena_new();
        const Outcome outcome = entrant_run(arena, contest->project, &contest->entrants[at]);
        contest->has_failed = !process_succeeded(&outcome.process);
        seconds[at] = outcome.process.seconds;
        arena_free(arena);
    }
    for (int i = 0; i < contest->count - 1 && !contest->has_failed; i++)
        pairs_add(&contest->pairs[i], seconds[i], seconds[contest->count - 1]);
    return !contest->has_failed;
}

static double least(const double *values, int count)
{
    double found = INFINITY;
    for (int i = 0; i < count; i++)
        found = fmin(found, values[i]);
    return found;
}

static bool has_time_for_round(const Contest *contest, double start)
{
    const double now = tuner_now();
    return now + ((now - start) / contest->pairs[0].count) < contest->deadline;
}

double contest_screen(Contest *contest)
{
    const Pairs *pairs = &contest->pairs[contest->count - 2];
    const double start = tuner_now();
    while (run_round(contest)) {
        const double ratio = least(pairs->before, pairs->count) / least(pairs->after, pairs->count);
        const double size = fmax(ratio, 1 / ratio);
        int rounds = size > OBVIOUS_RATIO ? 1 : FEWEST_ROUNDS;
        if (size < LARGE_RATIO && has_time_for_round(contest, start))
            rounds = USUAL_ROUNDS;
        if (tuner_now() - start < SHORTEST_SECONDS)
            rounds = size > OBVIOUS_RATIO ? USUAL_ROUNDS : PATIENT_ROUNDS;
        if (pairs->count >= rounds)
            return ratio;
    }
    return 0;
}

Speedup contest_settle(Contest *contest)
{
    const Pairs *pairs = &contest->pairs[contest->count - 2];
    const double start = tuner_now();
    while (run_round(contest)) {
        if (pairs->count < USUAL_ROUNDS ||
            (pairs->count < PATIENT_ROUNDS && tuner_now() - start < SHORTEST_SECONDS))
            continue;
        const Speedup speedup = pairs_speedup(pairs);
        const bool goes_on = has_time_for_round(contest, start) ||
                             (speedup.ratio > LARGE_RATIO && !speedup_wins(&speedup) &&
                              pairs->count < PATIENT_ROUNDS);
        if (speedup_is_settled(&speedup) || !goes_on || pairs->count == MOST_ROUNDS)
            return speedup;
    }
    return (Speedup){0};
}
