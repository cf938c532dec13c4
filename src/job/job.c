/* The main job. */
#include "job/job.h"

#include "il/rewritten.h"
#include "job/memory.h"
#include "job/paths/paths.h"
#include "job/results.h"
#include "job/settings/extras.h"
#include "job/threads.h"
#include "job/units.h"
#include "project/interpreted.h"
#include "tune/tuner.h"

#include <string.h>

enum { MOST_PLANNED = 64 };

/* Small nests share their builds and runs, and their gains add up. Counting paths slows a run. */
static const double WORTH_PLANNING = 0.005, WORTH_COUNTING = 0.015;

bool job_open(Job *job, const ProjectSpec *spec)
{
    job->context.keeps_language |= interpreted_by_matlab(spec->compiler);
    job->project = project_open(job->arena, spec, job->diag);
    if (job->project)
        threads_check_stack(job, spec);
    if (!job->project ||
        !survey_take(job->arena, job->project, job->context.analysis, &job->survey, job->diag))
        return false;
    job->surveyed_at = (double)g_get_monotonic_time() / G_USEC_PER_SEC;
    return true;
}

/* A callee that has been rewritten may no longer be inlined, so a nest whose time lies mostly in
 * its callees comes before the others. */
static void put_callers_first(PlanTargets *targets, HotNest **planned)
{
    for (int i = 0, callers = 0; i < targets->count; i++) {
        HotNest *hot = planned[i];
        const PlanTarget target = targets->items[i];
        if (hot->inclusive_share <= 2 * hot->share)
            continue;
        for (int k = i; k > callers; k--) {
            planned[k] = planned[k - 1];
            targets->items[k] = targets->items[k - 1];
        }
        planned[callers] = hot;
        targets->items[callers++] = target;
    }
}

/* The survey has the hottest nests first, so those are the ones planned. */
bool job_plan(Job *job, const char *name)
{
    if (!job_find_patterns(job, WORTH_COUNTING))
        return false;
    PlanTargets targets = {0};
    VECTOR(HotNest *) planned = {0}; /* one for each of the first targets */
    for (int i = 0; i < job->survey.nests.count; i++) {
        HotNest *hot = &job->survey.nests.items[i];
        if (rewritten_holds(hot->unit, hot->nest.routine, hot->nest.span))
            hot->nest.refusal =
                refusal_new(job->arena, hot->nest.span, "rewritten",
                            "whet wrote this code; to tune it again, go back to your original");
        else if (survey_region_share(hot) < WORTH_PLANNING || targets.count == MOST_PLANNED)
            hot->not_tuned = "it takes too little of the time to be worth tuning";
        else {
            VECTOR_PUSH(job->arena, &planned, hot);
            VECTOR_PUSH(job->arena, &targets,
                        (PlanTarget){.unit = hot->unit,
                                     .nest = hot->nest,
                                     .file = hot->unit->source->path,
                                     .share = MAX(hot->share, hot->inclusive_share),
                                     .patterns = hot->patterns,
                                     .project = job->project});
        }
    }
    put_callers_first(&targets, planned.items);
    job->has_plan = job_add_memory_target(job, &targets);
    GString *text = arena_string(job->arena);
    const double start = tuner_now();
    plan_write(&job->context, &targets, text);
    job->planning_seconds = tuner_now() - start;
    job->targets = targets;
    for (int i = 0; i < planned.count; i++) {
        HotNest *hot = planned.items[i];
        hot->is_planned = !targets.items[i].why_not;
        job->has_plan |= hot->is_planned;
        if (targets.items[i].why_not)
            hot->nest.refusal = targets.items[i].why_not;
    }
    job->recipe_text = text->str;
    job->recipe =
        recipe_load(job->arena, source_new(job->arena, name, text->str, (int)text->len), job->diag);
    return job->recipe != NULL;
}

/* A recipe may know the file by a longer or a shorter path. */
static void read_named(Job *job, const char *name)
{
    const ProjectFile *file = project_find_file(job->project, name, NULL);
    const ProjectFiles *files = project_files(job->project);
    g_autofree char *wanted = g_path_get_basename(name);
    for (int i = 0; i < files->count; i++) {
        g_autofree char *own = g_path_get_basename(files->items[i].path);
        if (file ? file == &files->items[i] : strcmp(own, wanted) == 0)
            units_read(job->arena, job->project, &job->survey.units, &files->items[i], job->diag);
    }
}

bool job_adopt(Job *job, Recipe *recipe)
{
    const ProjectFiles *files = project_files(job->project);
    if (job->survey.units.count == 0)
        units_read(job->arena, job->project, &job->survey.units, &files->items[0], job->diag);
    UnitList forks = {0};
    for (int i = 0; i < job->survey.units.count; i++)
        VECTOR_PUSH(job->arena, &forks, unit_fork(job->arena, job->survey.units.items[i]));
    RecipeRun run =
        recipe_run(job->arena, recipe, &job->context, &forks, &(Settings){0}, &(StringList){0});
    for (int i = 0; i < run.absent_files.count; i++)
        read_named(job, run.absent_files.items[i]);
    job->recipe = recipe;
    job->has_plan = true;
    return true;
}

/* Adds what the compiler said of a nest's plans to the reason why it stays as it is. */
static void add_vector_remarks(Job *job)
{
    for (int i = 0; i < job->result.nests.count; i++) {
        NestResult *result = &job->result.nests.items[i];
        for (int k = 0; !result->is_kept && result->why_not && k < job->targets.count; k++) {
            const PlanTarget *target = &job->targets.items[k];
            if (target->vector_remark && span_contains(target->nest.span, result->nest.span) &&
                span_contains(result->nest.span, target->nest.span))
                result->why_not =
                    arena_printf(job->arena, "%s; %s", result->why_not, target->vector_remark);
        }
    }
}

bool job_tune(Job *job, const TuneOptions *options)
{
    TuneOptions profiled = *options;
    const double set_aside = extras_seconds(job, options->budget);
    profiled.budget -= set_aside;
    profiled.started = job->surveyed_at;
    profiled.profile = job->survey.paths;
    if (job->has_plan)
        job->result = tune_run(job->arena, job->project, job->recipe, &job->context,
                               &job->survey.units, &profiled, job->diag);
    if (project_fault(job->project))
        job->result.error = project_fault(job->project);
    if (job->result.error) {
        diag_error(job->diag, NOWHERE, "%s", job->result.error);
        return false;
    }
    extras_find(job, options, set_aside);
    threads_add_requirements(job);
    add_vector_remarks(job);
    results_record(job);
    return true;
}

void job_show(const Job *job, const TuneOptions *options, const char *status)
{
    tuner_show(&(Tuner){.options = options,
                        .diag = job->diag,
                        .deadline = job->surveyed_at + options->budget},
               status);
}

const Source *job_source(const Job *job, const char *path)
{
    for (int i = 0; i < job->survey.units.count; i++)
        if (strcmp(job->survey.units.items[i]->source->path, path) == 0)
            return job->survey.units.items[i]->source;
    UNREACHABLE();
}
