/* Dividing the time budget of the search among the targets. */
#include "tune/budget.h"

#include "tune/trial.h"

/* The run time that a target still takes, for each second spent on tuning it; less when its search
 * has stalled. */
static double priority(const TuneTarget *target)
{
    double left = target->seconds * target_best_cost(target);
    double weight = search_is_opening(target->progress.search)
                        ? 4
                        : 1 / (1 + (target->progress.trials_since_gain / 12.0));
    return weight * left / (1 + target->progress.spent);
}

/* A build with switches is not begun unless it can be run in time. */
static bool wants_trials(const Tuner *tuner, const TuneTarget *target, double deadline)
{
    const double least =
        target->switched.is_on ? tuner->switch_seconds + target->switched.run_seconds : 0;
    return !target->progress.is_exhausted &&
           (target->result->trials.count == 0 || tuner_now() + least < deadline);
}

static TuneTarget *choose(const Tuner *tuner, const TuneTargets *targets, double deadline)
{
    TuneTarget *chosen = NULL;
    for (int i = 0; i < targets->count; i++) {
        TuneTarget *target = targets->items[i];
        if (!wants_trials(tuner, target, deadline))
            continue;
        if (target->result->trials.count == 0)
            return target;
        if (!chosen || priority(target) > priority(chosen))
            chosen = target;
    }
    return chosen;
}

/* The targets that have a switch share their builds and runs, and what those cost. */
static void run_switched(Tuner *tuner, const TuneTargets *targets, double deadline)
{
    TuneTargets group = {0};
    for (int i = 0; i < targets->count; i++)
        if (targets->items[i]->switched.is_on && !targets->items[i]->progress.is_exhausted)
            VECTOR_PUSH(tuner->arena, &group, targets->items[i]);
    const double start = tuner_now();
    trial_run_switched(tuner, &group, deadline);
    for (int i = 0; i < group.count; i++)
        group.items[i]->progress.spent += (tuner_now() - start) / group.count;
}

static void show_progress(const Tuner *tuner, const TuneTarget *target)
{
    g_autofree char *status = g_strdup_printf(
        "tuning %s: %.0f of %.0f s, %d trials, best %.2fx", target->result->nest.name,
        tuner_now() - tuner->search_start, tuner->options->budget, target->result->trials.count,
        1 / target_best_cost(target));
    tuner_show(tuner, status);
}

void budget_spend(Tuner *tuner, const TuneTargets *targets, double deadline)
{
    TuneTarget *target = NULL;
    while (!process_is_interrupted() && !tuner->error &&
           (target = choose(tuner, targets, deadline))) {
        show_progress(tuner, target);
        if (target->switched.is_on) {
            run_switched(tuner, targets, deadline);
            continue;
        }
        double start = tuner_now();
        trial_run_batch(tuner, target, deadline);
        target->progress.spent += tuner_now() - start;
    }
    for (int i = 0; tuner->store && i < targets->count && !process_is_interrupted(); i++)
        store_finish(tuner->store, targets->items[i]->progress.study);
}
