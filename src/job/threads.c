/* What --threads asks of the stack and of the user's own build. */
#include "job/threads.h"

#include "project/interpreted.h"
#include "project/stack.h"

#include <string.h>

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

void threads_check_stack(Job *job, const ProjectSpec *spec)
{
    if (overflows_stack(job))
        go_serial(job, *spec);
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
void threads_add_requirements(Job *job)
{
    Arena *arena = job->arena;
    TuneResult *result = &job->result;
    const ProjectSpec *spec = project_spec(job->project);
    if (job->not_threaded)
        VECTOR_PUSH(arena, &result->assumptions, job->not_threaded);
    const bool has_gained = result->speedup.runs > 0 || job->settings.kept.count > 0;
    if (spec->threads == 0 || !has_gained || interpreted_is(spec))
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
