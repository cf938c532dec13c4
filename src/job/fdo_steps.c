/* Collecting, checking and timing. */
#include "job/fdo_steps.h"

#include "profile/fdo/stored.h"

#include <math.h>

double fdo_now(void)
{
    return (double)g_get_monotonic_time() * 1e-6;
}

static const char *run_plain(Feedback *feedback, Plain *plain)
{
    Arena *arena = feedback->arena;
    plain->build = feedback_build(arena, feedback, &(StringList){0});
    plain->outcome = project_run(arena, feedback->project, plain->build,
                                 feedback->environment.count ? &feedback->environment : NULL, 0);
    return project_describe_failure(arena, feedback->project, plain->build, &plain->outcome);
}

static const char *learn(Feedback *feedback, const StringList *folders, CounterGroups *groups)
{
    GcovUnit *units = ARENA_ARRAY(feedback->arena, GcovUnit, feedback->units.count + 1);
    for (int i = 0; i < feedback->units.count; i++)
        units[i] = gcc_unit_for_user(feedback, &feedback->units.items[i]);
    return stored_learn(feedback->arena, units, feedback->units.count, folders, groups);
}

const char *fdo_collect(Feedback *feedback, const FdoOptions *options, Diag *diag, Plain *plain,
                        CounterGroups *groups)
{
    feedback->collection = options->collection;
    const char *problem = feedback_open(feedback);
    if (!problem && options->exact.count > 0 && feedback->route != &route_gcc)
        problem = "--exact takes gcc's profiles, and this program is built by clang";
    if (!problem)
        problem = run_plain(feedback, plain);
    if (problem)
        return problem;
    diag_remark(diag, NOWHERE, "collecting a profile for %s", feedback->route->name);
    problem = feedback->route->collect(feedback);
    return problem || options->exact.count == 0 ? problem
                                                : learn(feedback, &options->exact, groups);
}

const char *fdo_check(Feedback *feedback, const Plain *plain, const Build *build)
{
    Arena *arena = arena_new();
    Outcome outcome = project_run(arena, feedback->project, build, &feedback->environment, 0);
    const char *difference =
        project_check_pair(arena, feedback->project, &plain->outcome, &outcome);
    if (difference)
        difference = arena_printf(
            feedback->arena,
            "built with the profile, the program gives other results: %s\nif they differ by "
            "rounding, add -ffp-contract=off to the flags, or give --tolerance",
            difference);
    arena_free(arena);
    return difference;
}

static void record(Runner *runner, double plain, double own)
{
    Pairs *pairs = &runner->pairs;
    int at = runner->rounds++ % FDO_KEPT_ROUNDS;
    if (pairs->count < FDO_KEPT_ROUNDS) {
        pairs_add(pairs, plain, own);
        return;
    }
    pairs->before[at] = fmin(pairs->before[at], plain);
    pairs->after[at] = fmin(pairs->after[at], own);
}

const char *fdo_race(Feedback *feedback, const Plain *plain, Runner *runners, int count)
{
    double *seconds = ARENA_ARRAY(feedback->arena, double, count + 1);
    int round = runners[0].rounds;
    const char *problem = NULL;
    for (int i = 0; i <= count && !problem; i++) {
        int at = (round + i) % (count + 1);
        problem = feedback_run(feedback, at < count ? runners[at].build : plain->build,
                               (Training){0}, &seconds[at]);
    }
    for (int i = 0; i < count && !problem; i++)
        record(&runners[i], seconds[count], seconds[i]);
    return problem;
}
