/* A program that keeps its memory touches each page for the first time once. What the kernel hands
 * out beyond the peak had been there before. */
#include "job/memory.h"

#include "job/units.h"
#include "lang/language.h"
#include "project/interpreted.h"

#include <string.h>

static const double LEAST_SHARE = 0.03;
static const double LEAST_BYTES = 64 << 20;

/* The kernel's part of the time, as far as it went to pages that the program had before. */
static double wasted_share(const ProcessUsage *usage)
{
    const double again = usage->faulted_bytes - usage->peak_bytes;
    if (again < MAX(LEAST_BYTES, usage->peak_bytes) || usage->kernel_seconds <= 0)
        return 0;
    return again / usage->faulted_bytes * usage->kernel_seconds /
           (usage->kernel_seconds + usage->user_seconds);
}

bool memory_is_wasted(const ProcessUsage *usage)
{
    return wasted_share(usage) >= LEAST_SHARE;
}

static bool is_taken(const PlanTargets *targets, Span span)
{
    for (int i = 0; i < targets->count; i++)
        if (span_contains(targets->items[i].nest.span, span))
            return true;
    return false;
}

/* The first statement, or the declaration before it if another block of the recipe needs that. */
static const Stmt *find_place(const PlanTargets *targets, const Stmt *body)
{
    const int first = stmt_first_action(body);
    if (first < 0)
        return NULL;
    if (!is_taken(targets, stmt_child(body, first)->span))
        return stmt_child(body, first);
    const Stmt *before = first > 0 ? stmt_child(body, first - 1) : NULL;
    return before && before->kind == STMT_DECLARE ? before : NULL;
}

bool job_add_memory_target(Job *job, PlanTargets *targets)
{
    const double share = wasted_share(&job->survey.usage);
    if (share < LEAST_SHARE || interpreted_is(project_spec(job->project)))
        return false;
    const ProjectFile *file = job->survey.entry;
    Unit *unit =
        file ? units_read(job->arena, job->project, &job->survey.units, file, job->diag) : NULL;
    for (int i = 0; unit && unit->language->calls_c_library && i < unit->routines.count; i++) {
        Routine *routine = &unit->routines.items[i];
        const Stmt *place =
            strcmp(routine->symbol->name, "main") == 0 ? find_place(targets, routine->body) : NULL;
        if (!place)
            continue;
        VECTOR_PUSH(job->arena, targets,
                    (PlanTarget){.unit = unit,
                                 .nest = {.routine = routine, .span = place->span},
                                 .file = unit->source->path,
                                 .share = share,
                                 .is_for_memory = true});
        return true;
    }
    return false;
}
