/* Dividing the time budget among the targets. */
#include "tune/budget.h"

#include "project/compare.h"
#include "tune/nesting.h"
#include "tune/opening.h"
#include "tune/switch/switch.h"
#include "tune/trial.h"

/* The hottest are the first few, and any with such a share of the run. */
enum { HOTTEST = 3 };
static const double hot_share = 0.1;

/* What is set aside for after the search: a part for the selection, the builds and runs that
 * compare the winners, and for each replayed one the time of some trials. But at most a part of
 * the budget. The last build and the fewest runs for a verdict are needed whatever the budget. */
enum { LAST_BUILDS = 2, LAST_RUNS = 4, TRIALS_TO_VERIFY = 2 };
static const double selection_part = 0.06, most_set_aside = 0.5;

static double run_seconds(const Tuner *tuner)
{
    return reference_seconds(project_reference(tuner->project));
}

/* The profile comes first, as it is what the user is shown. */
static double seconds_in(const Tuner *tuner, const TuneTarget *target)
{
    const RecipeNest *nest = &target->result->nest;
    const double share =
        nest->is_judged_by_runs ? 0 : inclusive_share(&tuner->options->profile, nest->span);
    if (share > 0)
        return share * run_seconds(tuner);
    return target->not_timed ? nest->share * run_seconds(tuner) : target->seconds;
}

void budget_mark_hottest(const Tuner *tuner, const TuneTargets *targets)
{
    for (int i = 0; i < targets->count; i++) {
        const double own = seconds_in(tuner, targets->items[i]);
        int rank = 0;
        for (int k = 0; k < targets->count; k++) {
            const double other = seconds_in(tuner, targets->items[k]);
            rank += other > own || (other == own && k < i);
        }
        targets->items[i]->is_hottest = rank < HOTTEST || own > hot_share * run_seconds(tuner);
    }
}

bool budget_allows_timers(const Tuner *tuner)
{
    enum { BUILDS = 2, RUNS = 6, ALWAYS_SECONDS = 10 };
    const double cost = (BUILDS * tuner->build_seconds) + (RUNS * run_seconds(tuner));
    return cost < fmax(ALWAYS_SECONDS, tuner->deadline - tuner_now());
}

double budget_for_selection(const Tuner *tuner)
{
    return selection_part * tuner->options->budget;
}

static double search_deadline(const Tuner *tuner, const TuneTargets *targets, double end)
{
    double aside = budget_for_selection(tuner) + (LAST_BUILDS * tuner->build_seconds) +
                   (LAST_RUNS * run_seconds(tuner) * tuner->workload_count);
    for (int i = 0; i < targets->count; i++) {
        const TuneTarget *target = targets->items[i];
        if (target->best && target->replay.sample_count > 0)
            aside += TRIALS_TO_VERIFY * target->progress.spent / target->candidates.count;
    }
    return fmin(end, tuner->deadline - fmin(aside, most_set_aside * tuner->options->budget));
}

/* The run time that a target still takes; less when its search has stalled. */
static double appetite(const TuneTarget *target)
{
    double weight = search_is_opening(target->progress.search)
                        ? 4
                        : 1 / (1 + (target->progress.trials_since_gain / 12.0));
    return weight * target->seconds * target_best_cost(target);
}

static double priority(const TuneTarget *target)
{
    return appetite(target) / (1 + target->progress.spent);
}

/* A build with switches is not begun unless it can be run in time. */
static bool wants_trials(const Tuner *tuner, const TuneTarget *target, double deadline)
{
    const double least = target->switched.is_on ? switch_least_seconds(tuner) : 0;
    return !target->progress.is_exhausted &&
           ((target->is_hottest && target->result->trials.count == 0) ||
            tuner_now() + least < deadline);
}

static TuneTarget *choose(const Tuner *tuner, const TuneTargets *targets, double deadline)
{
    TuneTarget *chosen = NULL;
    for (int i = 0; i < targets->count; i++) {
        TuneTarget *target = targets->items[i];
        if (!wants_trials(tuner, target, deadline) || nesting_is_replaced(tuner, targets, target))
            continue;
        if (target->result->trials.count == 0)
            return target;
        if (!chosen || priority(target) > priority(chosen))
            chosen = target;
    }
    return chosen;
}

static int hungrier_first(const void *left, const void *right)
{
    const double a = appetite(*(TuneTarget *const *)left),
                 b = appetite(*(TuneTarget *const *)right);
    return (a < b) - (a > b);
}

/* The chosen target shares a build and its runs with all that can, and what those cost. */
static void run_switched(Tuner *tuner, const TuneTargets *targets, TuneTarget *chosen,
                         double deadline)
{
    TuneTargets all = {0};
    VECTOR_PUSH(tuner->arena, &all, chosen);
    for (int i = 0; i < targets->count; i++) {
        TuneTarget *other = targets->items[i];
        if (other != chosen && other->switched.is_on && !other->progress.is_exhausted)
            VECTOR_PUSH(tuner->arena, &all, other);
    }
    qsort((void *)(all.items + 1), (size_t)all.count - 1, sizeof(TuneTarget *), hungrier_first);
    const TuneTargets group = nesting_take_layer(tuner->arena, tuner, &all);
    double total = DBL_MIN;
    for (int i = 0; i < group.count; i++)
        total += appetite(group.items[i]);
    for (int i = 0; i < group.count; i++)
        group.items[i]->switched.part = appetite(group.items[i]) / total;
    const double start = tuner_now();
    trial_run_switched(tuner, &group, deadline);
    for (int i = 0; i < group.count; i++)
        group.items[i]->progress.spent += (tuner_now() - start) * group.items[i]->switched.part;
}

static void show_progress(const Tuner *tuner, const TuneTarget *target)
{
    g_autofree char *status =
        g_strdup_printf("tuning %s, %d trials, best %.2fx", target->result->nest.name,
                        target->result->trials.count, 1 / target_best_cost(target));
    tuner_show(tuner, status);
}

void budget_spend(Tuner *tuner, const TuneTargets *targets, double end)
{
    while (!process_is_interrupted() && !tuner->error) {
        const double deadline = search_deadline(tuner, targets, end), start = tuner_now();
        TuneTarget *target = choose(tuner, targets, deadline);
        if (!target)
            break;
        show_progress(tuner, target);
        if (!target->progress.is_open) {
            opening_run(tuner, target);
        } else if (target->switched.is_on) {
            run_switched(tuner, targets, target, deadline);
        } else {
            trial_run_batch(tuner, target, deadline);
            target->progress.spent += tuner_now() - start;
        }
    }
    for (int i = 0; tuner->store && i < targets->count && !process_is_interrupted(); i++)
        if (targets->items[i]->progress.is_open)
            store_finish(tuner->store, targets->items[i]->progress.study);
}
