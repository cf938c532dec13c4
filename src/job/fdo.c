/* The feedback job. */
#include "job/fdo_steps.h"

#include "base/files.h"
#include "job/settings/lines.h"
#include "profile/fdo/folder.h"
#include "profile/fdo/manifest.h"
#include "project/command_lines.h"
#include "project/compare.h"

#include <math.h>

enum { RECTIFIED, RAW, INSTRUMENTED, COLLECTING, INSTRUMENTING, RUNNERS };

/* Two rounds are the fewest that give an interval; an early verdict needs more. */
enum { FEWEST_ROUNDS = 2, SETTLING_ROUNDS = 10, MOST_ROUNDS = 5 * FDO_KEPT_ROUNDS };

static const char *build_all(Feedback *feedback, const FdoOptions *options,
                             const CounterGroups *groups, Runner *runners, FdoResult *result)
{
    const char *problem = NULL;
    if (options->has_baselines) {
        runners[COLLECTING].build = feedback->collecting;
        runners[RAW].build = feedback_apply(feedback->arena, feedback, &problem);
    }
    if (options->has_baselines && !problem)
        problem = feedback->route->instrument(feedback, &runners[INSTRUMENTING].build,
                                              &runners[INSTRUMENTED].build);
    if (problem)
        return problem;
    result->found = rectify(&feedback->flows, groups, options->repairs);
    feedback->repairs = options->repairs;
    runners[RECTIFIED].build = feedback_apply(feedback->arena, feedback, &problem);
    return problem;
}

static const char *time_all(Feedback *feedback, const Plain *plain, Runner *runners, int count,
                            double budget)
{
    double start = fdo_now();
    const char *problem = NULL;
    for (int round = 1; round <= MOST_ROUNDS && !problem; round++) {
        problem = fdo_race(feedback, plain, runners, count);
        if (problem || round < FEWEST_ROUNDS)
            continue;
        Speedup speedup = pairs_speedup(&runners[RECTIFIED].pairs);
        if ((fdo_now() - start) * (round + 1) / round > budget ||
            (count == 1 && round >= SETTLING_ROUNDS && speedup_is_settled(&speedup)))
            break;
    }
    return problem;
}

/* The error of a ratio of means is that of the mean of own - ratio * whole, to first order. */
static Share share_of(const Pairs *own, const Pairs *whole)
{
    double gain = log(pairs_speedup(whole).ratio), value = log(pairs_speedup(own).ratio) / gain;
    Pairs rest = {0};
    for (int i = 0; i < own->count; i++)
        pairs_add(&rest, own->before[i] / own->after[i],
                  pow(whole->before[i] / whole->after[i], value));
    Speedup error = pairs_speedup(&rest);
    return (Share){value, value + (log(error.low) / gain), value + (log(error.high) / gain)};
}

static Baselines baselines_of(const Runner *runners)
{
    Baselines baselines = {.raw = pairs_speedup(&runners[RAW].pairs),
                           .instrumented = pairs_speedup(&runners[INSTRUMENTED].pairs),
                           .collecting = pairs_speedup(&runners[COLLECTING].pairs),
                           .instrumenting = pairs_speedup(&runners[INSTRUMENTING].pairs)};
    baselines.has_shares = baselines.instrumented.low > 1;
    if (baselines.has_shares) {
        baselines.raw_share = share_of(&runners[RAW].pairs, &runners[INSTRUMENTED].pairs);
        baselines.share = share_of(&runners[RECTIFIED].pairs, &runners[INSTRUMENTED].pairs);
    }
    return baselines;
}

static StringList with_settings(const Feedback *feedback, const StringList *flags)
{
    StringList all = {0};
    strings_append(feedback->arena, &all, &feedback->settings);
    strings_append(feedback->arena, &all, flags);
    return all;
}

static const char *gather_profile(Feedback *feedback, const char *folder, StringList *flags,
                                  Delivery *delivery)
{
    Arena *arena = feedback->arena;
    *delivery = profile_delivery(arena, folder);
    const char *problem =
        feedback->route->write(feedback, path_absolute(arena, NULL, folder), true, flags);
    if (problem)
        return problem;
    delivery->files = feedback->written;
    const StringList all = with_settings(feedback, flags);
    delivery_add(arena, delivery, MANIFEST_NAME, manifest_text(feedback, folder, &all));
    return NULL;
}

const char *fdo_save(Feedback *feedback, Diag *diag, const char **folder, StringList *flags)
{
    Delivery delivery;
    const char *problem = gather_profile(feedback, *folder, flags, &delivery);
    const char *obstacle = problem ? NULL : ledger_obstacle(feedback->arena, &delivery);
    if (obstacle) {
        *folder = path_unused(feedback->arena, *folder);
        diag_warning(diag, NOWHERE, "%s, so the profile is in %s", obstacle, *folder);
        problem = gather_profile(feedback, *folder, flags, &delivery);
    }
    return problem ? problem : ledger_write(feedback->arena, &delivery);
}

static const char *deliver(Feedback *feedback, Diag *diag, FdoResult *result)
{
    Arena *arena = feedback->arena;
    const char *problem = fdo_save(feedback, diag, &result->folder, &result->flags);
    result->flags = with_settings(feedback, &result->flags);
    /* gcc takes a profile only for the same spelling of the files' paths, so the command is given
     * whole. */
    if (!problem && !project_spec(feedback->project)->build)
        result->command = lines_command(arena, feedback->project, &feedback->base, &result->flags);
    reference_describe(arena, project_reference(feedback->project), &result->checks,
                       &result->notes);
    if (feedback->samples.why_few)
        VECTOR_PUSH(arena, &result->notes,
                    arena_printf(arena, "samples came only at the kernel's tick: %s",
                                 feedback->samples.why_few));
    for (int i = 0; i < project_notes(feedback->project)->count; i++)
        VECTOR_PUSH(arena, &result->notes, project_notes(feedback->project)->items[i]);
    if (!feedback->collection.trainings.items[0].text)
        VECTOR_PUSH(arena, &result->notes,
                    "the program was trained on the run that it was checked on; other inputs may "
                    "gain less");
    return problem;
}

const char *fdo_run(Feedback *feedback, const FdoOptions *options, Diag *diag, FdoResult *result)
{
    Plain plain;
    CounterGroups groups = {0};
    const char *problem = fdo_collect(feedback, options, diag, &plain, &groups);
    if (problem)
        return problem;
    *result = (FdoResult){.compiler = feedback->route->name,
                          .collection = feedback->collection,
                          .samples = feedback->samples.count,
                          .routines = feedback->flows.count,
                          .groups = groups.count,
                          .repairs = options->repairs,
                          .folder = options->folder};
    Runner runners[RUNNERS] = {0};
    diag_remark(diag, NOWHERE, "building with the profile");
    problem = build_all(feedback, options, &groups, runners, result);
    if (!problem)
        problem = fdo_check(feedback, &plain, runners[RECTIFIED].build);
    if (!problem && options->budget > 0) {
        diag_remark(diag, NOWHERE, "timing");
        problem = time_all(feedback, &plain, runners, options->has_baselines ? RUNNERS : 1,
                           options->budget);
    }
    if (problem && process_is_interrupted() && runners[RECTIFIED].pairs.count >= FEWEST_ROUNDS)
        problem = NULL;
    if (problem)
        return process_is_interrupted() ? "interrupted" : problem;
    if (runners[RECTIFIED].pairs.count > 0) {
        result->speedup = pairs_speedup(&runners[RECTIFIED].pairs);
        result->is_kept = speedup_wins(&result->speedup);
    }
    if (runners[RAW].pairs.count > 0)
        result->baselines = baselines_of(runners);
    return deliver(feedback, diag, result);
}
