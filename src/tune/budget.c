/* Dividing the time budget of the search among the subjects. */
#include "tune/budget.h"

#include "tune/trial.h"

/* The time that is left in a subject, for each second spent on it, and less when it is stuck. */
static double priority(const Subject *subject)
{
    double left = subject->seconds * subject_best_cost(subject);
    double weight = search_is_opening(subject->progress.search)
                        ? 4
                        : 1 / (1 + (subject->progress.trials_since_gain / 12.0));
    return weight * left / (1 + subject->progress.spent);
}

static Subject *choose(const SubjectList *subjects, bool is_late)
{
    Subject *chosen = NULL;
    for (int i = 0; i < subjects->count; i++) {
        Subject *subject = subjects->items[i];
        if (subject->progress.is_exhausted)
            continue;
        if (subject->result->trials.count == 0)
            return subject;
        if (!is_late && (!chosen || priority(subject) > priority(chosen)))
            chosen = subject;
    }
    return chosen;
}

static void show_progress(const Tuner *tuner, const Subject *subject)
{
    g_autofree char *status = g_strdup_printf(
        "tuning %s: %.0f of %.0f s, %d trials, best %.2fx", subject->result->nest.name,
        tuner_now() - tuner->search_start, tuner->options->budget, subject->result->trials.count,
        1 / subject_best_cost(subject));
    tuner_show(tuner, status);
}

void budget_spend(Tuner *tuner, const SubjectList *subjects, double deadline)
{
    Subject *subject = NULL;
    while (!process_is_interrupted() && !tuner->error &&
           (subject = choose(subjects, tuner_now() > deadline))) {
        show_progress(tuner, subject);
        double start = tuner_now();
        trial_run_batch(tuner, subject, deadline);
        subject->progress.spent += tuner_now() - start;
    }
    for (int i = 0; tuner->store && i < subjects->count && !process_is_interrupted(); i++)
        store_finish(tuner->store, subjects->items[i]->progress.study);
}
