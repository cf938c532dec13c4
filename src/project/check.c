/* Checking a run's results against the original's, apart from the timers and dates in them. */
#include "project/internal.h"

#include "project/compare.h"

static const EmbeddedFile false_clock[] = {
#include "project_clock.inc"
};

/* One run of the original with its clocks running fast shows the timers and, if it is recompiled,
 * the compile dates. */
static void look_for_timers(Project *project, bool recompiles)
{
    Arena *arena = arena_new();
    const Build *again = recompiles ? project_rebuild(arena, project) : project_original(project);
    StringList environment = {0};
    GString *places = arena_string(arena);
    g_string_printf(places, "WHET_CLOCK_PLACES=%s/",
                    sandbox_path(arena, project->sandbox, project->home));
    for (int i = 0; i < project->programs.count; i++)
        g_string_append_printf(places, "\n%s", project->programs.items[i]);
    VECTOR_PUSH(arena, &environment, places->str);
    Outcome outcome = {.process.end = PROCESS_NOT_STARTED};
    if (!project_preload(arena, project, false_clock, &environment))
        outcome = project_run(arena, project, again, &environment,
                              TIMEOUT_SLACK_SECONDS + (3 * reference_seconds(project->reference)));
    if (!process_succeeded(&outcome.process))
        outcome = project_run(arena, project, again, NULL, 0);
    outcome.process.seconds = 0;
    if (process_succeeded(&outcome.process))
        reference_learn(project->reference, &outcome);
    arena_free(arena);
}

static Comparison compare(Arena *arena, const Project *project, const Outcome *expected,
                          const Outcome *actual)
{
    const Reference *reference = project->reference;
    return reference_compare(
        arena, expected ? reference_like(arena, reference, expected) : reference, actual);
}

const char *project_check_pair(Arena *arena, Project *project, const Outcome *expected,
                               const Outcome *actual)
{
    if (reference_runs(project->reference) == 0) {
        Outcome first = project_run(arena, project, project_original(project), NULL, 0);
        if (reference_runs(project->reference) == 0)
            return project_describe_failure(arena, project, project_original(project), &first);
    }
    Comparison comparison = compare(arena, project, expected, actual);
    if (!comparison.may_be_timer || project->has_no_more_timers)
        return comparison.difference;
    if (project_original(project)->seconds > reference_seconds(project->reference)) {
        look_for_timers(project, false);
        comparison = compare(arena, project, expected, actual);
        if (!comparison.may_be_timer)
            return comparison.difference;
    }
    look_for_timers(project, true);
    comparison = compare(arena, project, expected, actual);
    project->has_no_more_timers = comparison.difference && !process_is_interrupted();
    return comparison.difference;
}

const char *project_check(Arena *arena, Project *project, const Outcome *outcome)
{
    return project_check_pair(arena, project, NULL, outcome);
}
