/* The stages after tuning. */
#include "job/settings/extras.h"

#include "job/settings/offers.h"
#include "project/interpreted.h"
#include "tune/tuner.h"

#include <math.h>

/* Of the budget: the most that they get if the plan covers none of the run time, and if all. */
static const double WITHOUT_PLAN = 0.75, WITH_FULL_PLAN = 0.3;

/* Of their time. */
static const double MOST_FOR_OFFERS = 0.35;

static bool are_wanted(const Job *job)
{
    return job->seeks_extras && !interpreted_is(project_spec(job->project));
}

double extras_seconds(const Job *job, double budget)
{
    const double settings = are_wanted(job) ? settings_seconds(job, budget) : 0;
    if (settings == 0)
        return 0;
    double planned = 0;
    for (int i = 0; i < job->survey.nests.count; i++)
        planned += job->survey.nests.items[i].is_planned ? job->survey.nests.items[i].share : 0;
    const double part = WITHOUT_PLAN + ((WITH_FULL_PLAN - WITHOUT_PLAN) * fmin(1, 2 * planned));
    return fmin(settings + offers_seconds(job), part * budget);
}

/* Returns why the patched program cannot serve as the baseline, or NULL. */
static const char *run_patched(Job *job, Patched *patched)
{
    patched->entrant = (Entrant){project_build(job->arena, job->project, &job->result.version),
                                 job->result.build.environment};
    patched->outcome = entrant_run(job->arena, job->project, &patched->entrant);
    return process_succeeded(&patched->outcome.process)
               ? NULL
               : arena_printf(job->arena, "none were tried, as the program %s",
                              process_describe_end(job->arena, &patched->outcome.process));
}

void extras_find(Job *job, const TuneOptions *options, double set_aside)
{
    if (!are_wanted(job) || job->result.was_interrupted)
        return;
    if (set_aside == 0) {
        job->settings.why_none = "none were tried, as one build and a few runs exceed --budget";
        return;
    }
    const double start = tuner_now();
    const double deadline = fmax(job->surveyed_at + options->budget, start + set_aside);
    const double for_offers = fmin(offers_seconds(job), MOST_FOR_OFFERS * (deadline - start));
    Patched patched;
    job->settings.why_none = run_patched(job, &patched);
    if (!job->settings.why_none) {
        settings_search(job, options, &patched, deadline - for_offers);
        offers_measure(job, options, &patched, fmax(deadline, tuner_now() + for_offers));
    }
    job->result.was_interrupted = process_is_interrupted();
    job_show(job, options, NULL);
}
