/* The main job. */
#include "job/job.h"

#include "il/facts.h"
#include "il/rewritten.h"
#include "job/memory.h"
#include "job/paths/paths.h"
#include "plan/plan.h"
#include "project/interpreted.h"
#include "project/stack.h"

#include <string.h>

enum { MOST_PLANNED = 24 };

/* Below this share even a large gain in a nest is lost in the noise of the whole program. */
static const double WORTH_PLANNING = 0.015;

/* Where the limit cannot be lifted, only a run shows whether the arrays fit on the stack. */
static bool overflows_stack(const Job *job)
{
    Project *project = job->project;
    if (!stack_is_at_risk(project) || strcmp(stack_limit(job->arena), "unlimited") == 0)
        return false;
    ProcessResult run =
        project_run(job->arena, project, project_original(project), NULL, 0).process;
    return !process_succeeded(&run) && (run.end == PROCESS_KILLED || run.end == PROCESS_EXITED);
}

/* A program that fails without -fopenmp too is left to the survey, which says how. */
static void go_serial(Job *job, ProjectSpec spec)
{
    Arena *arena = job->arena;
    spec.threads = 0;
    Project *serial = project_open(arena, &spec, &(Diag){0});
    if (!serial)
        return;
    ProcessResult run = project_run(arena, serial, project_original(serial), NULL, 0).process;
    if (!process_succeeded(&run))
        return;
    job->project = serial;
    job->context.threads = 0;
    job->not_threaded = arena_printf(
        arena,
        "--threads was left out: the program fails with -fopenmp, which moves Fortran's large "
        "arrays to a stack that is limited to %s KiB here (`ulimit -Hs`). Have that limit raised, "
        "or make those arrays ALLOCATABLE or SAVE; until then build without -fopenmp",
        stack_limit(arena));
    diag_warning(job->diag, NOWHERE, "%s", job->not_threaded);
}

bool job_open(Job *job, const ProjectSpec *spec)
{
    job->project = project_open(job->arena, spec, job->diag);
    if (job->project && overflows_stack(job))
        go_serial(job, *spec);
    return job->project &&
           survey_take(job->arena, job->project, job->context.analysis, &job->survey, job->diag);
}

/* The survey has the hottest nests first, so those are the ones planned. */
bool job_plan(Job *job, const char *name)
{
    if (!job_find_patterns(job, WORTH_PLANNING))
        return false;
    PlanTargets targets = {0};
    VECTOR(HotNest *) planned = {0}; /* one for each of the first targets */
    for (int i = 0; i < job->survey.nests.count; i++) {
        HotNest *hot = &job->survey.nests.items[i];
        if (rewritten_holds(hot->unit, hot->nest.routine, hot->nest.span))
            hot->nest.refusal =
                refusal_new(job->arena, hot->nest.span, "rewritten",
                            "whet wrote this code; to tune it again, go back to your original");
        else if (hot->share < WORTH_PLANNING || targets.count == MOST_PLANNED)
            hot->not_tuned = "it takes too little of the time to be worth tuning";
        else {
            VECTOR_PUSH(job->arena, &planned, hot);
            VECTOR_PUSH(job->arena, &targets,
                        (PlanTarget){.unit = hot->unit,
                                     .nest = hot->nest,
                                     .file = hot->unit->source->path,
                                     .share = hot->share,
                                     .patterns = hot->patterns});
        }
    }
    job->has_plan = job_add_memory_target(job, &targets);
    GString *text = arena_string(job->arena);
    plan_write(&job->context, &targets, text);
    for (int i = 0; i < planned.count; i++) {
        HotNest *hot = planned.items[i];
        hot->is_planned = !targets.items[i].why_not;
        job->has_plan |= hot->is_planned;
        if (!hot->nest.refusal)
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
            survey_read(job->arena, job->project, &job->survey, &files->items[i], job->diag);
    }
}

bool job_adopt(Job *job, Recipe *recipe)
{
    const ProjectFiles *files = project_files(job->project);
    if (job->survey.units.count == 0)
        survey_read(job->arena, job->project, &job->survey, &files->items[0], job->diag);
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

static bool overlap(Span a, Span b)
{
    return a.source && a.source == b.source && a.begin < b.end && b.begin < a.end;
}

static Routine *routine_around(Unit *unit, Span span)
{
    Routine *found = NULL;
    for (int i = 0; i < unit->routines.count; i++)
        if (overlap(unit->routines.items[i].span, span))
            found = &unit->routines.items[i];
    return found;
}

/* A recipe written by hand may cut the code differently from the survey, or tune what is cold. */
static void attach_result(Job *job, const NestResult *result)
{
    Span span = result->nest.span;
    const Routine *attached = NULL; /* the instances of a template have a result each */
    const bool is_apart = result->nest.is_judged_by_runs;
    const bool was_surveyed = job->survey.samples > 0 || job->survey.is_guessed;
    for (int i = 0; i < job->survey.nests.count && !is_apart; i++) {
        HotNest *hot = &job->survey.nests.items[i];
        if (!hot->result && overlap(span, hot->nest.span) &&
            (!attached || attached == hot->nest.routine) &&
            (!hot->nest.refusal || span_contains(span, hot->nest.span))) {
            hot->result = result;
            attached = hot->nest.routine;
        }
    }
    for (int i = 0; i < job->survey.units.count && !attached; i++) {
        Unit *unit = job->survey.units.items[i];
        Routine *routine = routine_around(unit, span);
        if (routine)
            VECTOR_PUSH(job->arena, &job->survey.nests,
                        (HotNest){.unit = unit,
                                  .nest = {.routine = routine, .span = span},
                                  .share = is_apart || !was_surveyed ? result->nest.share : 0,
                                  .result = result});
    }
}

static void note_facts(Job *job, const Unit *unit)
{
    json_t *facts = facts_json(unit);
    for (size_t i = 0; i < json_array_size(facts); i++) {
        const json_t *fact = json_array_get(facts, i);
        VECTOR_PUSH(job->arena, &job->result.assumptions,
                    arena_printf(job->arena, "taken on trust, from %s:%d: %s", unit->source->path,
                                 (int)json_integer_value(json_object_get(fact, "line")),
                                 json_string_value(json_object_get(fact, "fact"))));
    }
    json_decref(facts);
}

static void record_result(Job *job)
{
    StringList not_kept = {0};
    for (int i = 0; i < job->result.nests.count; i++) {
        const NestResult *result = &job->result.nests.items[i];
        attach_result(job, result);
        if (!result->is_kept)
            VECTOR_PUSH(job->arena, &not_kept, result->nest.name);
    }
    job->recipe_text = recipe_record(job->arena, job->recipe, &job->result.settings, &not_kept);
    for (int i = 0; i < job->survey.nests.count; i++) {
        HotNest *hot = &job->survey.nests.items[i];
        if (!hot->result && !hot->not_tuned)
            hot->not_tuned = "the recipe does not name it";
    }
}

static void add_unless_set(Arena *arena, StringList *environment, const char *name,
                           const char *value)
{
    const char *start = arena_printf(arena, "%s=", name);
    for (int i = 0; i < environment->count; i++)
        if (g_str_has_prefix(environment->items[i], start))
            return;
    environment->capacity = 0;
    VECTOR_PUSH(arena, environment, arena_printf(arena, "%s%s", start, value));
}

/* The user's own build needs what whet's had, or the patch is not what was checked and timed. */
static void note_threads(Job *job)
{
    Arena *arena = job->arena;
    TuneResult *result = &job->result;
    const ProjectSpec *spec = project_spec(job->project);
    if (job->not_threaded)
        VECTOR_PUSH(arena, &result->assumptions, job->not_threaded);
    if (spec->threads == 0 || result->speedup.runs == 0 || interpreted_is(spec))
        return;
    result->build.flags.capacity = 0;
    VECTOR_PUSH(arena, &result->build.flags, "-fopenmp");
    add_unless_set(arena, &result->build.environment, "OMP_NUM_THREADS",
                   arena_printf(arena, "%d", spec->threads));
    if (!stack_is_at_risk(job->project))
        return;
    add_unless_set(arena, &result->build.environment, "OMP_STACKSIZE", g_getenv("OMP_STACKSIZE"));
    result->stack_limit = stack_limit(arena);
}

bool job_tune(Job *job, const TuneOptions *options)
{
    TuneOptions profiled = *options;
    for (int i = 0; i < job->survey.nests.count && !job->survey.is_guessed; i++) {
        const HotNest *hot = &job->survey.nests.items[i];
        VECTOR_PUSH(job->arena, &profiled.profile, (ProfiledLoop){hot->nest.span, hot->share});
    }
    if (job->has_plan)
        job->result = tune_run(job->arena, job->project, job->recipe, &job->context,
                               &job->survey.units, &profiled, job->diag);
    if (project_fault(job->project))
        job->result.error = project_fault(job->project);
    if (job->result.error) {
        diag_error(job->diag, NOWHERE, "%s", job->result.error);
        return false;
    }
    note_threads(job);
    const StringList *notes = project_notes(job->project);
    for (int i = 0; i < notes->count; i++)
        VECTOR_PUSH(job->arena, &job->result.assumptions, notes->items[i]);
    for (int i = 0; i < job->survey.units.count; i++)
        note_facts(job, job->survey.units.items[i]);
    record_result(job);
    return true;
}

const Source *job_source(const Job *job, const char *path)
{
    for (int i = 0; i < job->survey.units.count; i++)
        if (strcmp(job->survey.units.items[i]->source->path, path) == 0)
            return job->survey.units.items[i]->source;
    UNREACHABLE();
}
