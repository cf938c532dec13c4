/* A set of settings is the same program if its results match as a rewrite's must, and if its
 * machine code shows neither of the ways in which a compiler changes roundings unasked: fused
 * operations where the user's build has none, and other calls of vector or matrix libraries. */
#include "job/settings/attempt.h"

#include "project/command_lines.h"
#include "project/compare.h"
#include "project/compilers.h"
#include "tune/whole.h"

#include <math.h>
#include <string.h>

enum { PROFILE_FREQUENCY = 4000 };

Workshop workshop_open(Job *job, const Patched *patched)
{
    return (Workshop){.job = job,
                      .patched = patched,
                      .candidates = candidates_find(job->arena, job->project, &job->survey,
                                                    &patched->outcome.process.usage),
                      .plain = {.entrant = patched->entrant,
                                .code = code_read(job->arena, job->project, patched->entrant.build),
                                .ratio = 1}};
}

static const char *first_line(Arena *arena, const char *text)
{
    return arena_strndup(arena, text, strcspn(text, "\n"));
}

static Version version_with(const Job *job, const StringList *flags)
{
    Version version = job->result.version;
    version.flags.capacity = 0;
    strings_append(job->arena, &version.flags, flags);
    return version;
}

/* A profile fits only the flow graphs that it was taken of, which linking does not change. */
static const char *take_profile(Workshop *workshop, Attempt *attempt)
{
    Job *job = workshop->job;
    const SettingSet shaping = attempt->set & SETTINGS_OF_FLAGS & ~SETTING(SETTING_LINK_TIME);
    Feedback *feedback = attempt->feedback = ARENA_NEW(job->arena, Feedback);
    if (workshop->feedback && workshop->profiled == shaping) {
        *feedback = *workshop->feedback;
        feedback->settings = attempt->flags;
        return NULL;
    }
    *feedback =
        (Feedback){.arena = job->arena,
                   .project = job->project,
                   .base = job->result.version,
                   .settings = attempt->flags,
                   .environment = job->result.build.environment,
                   .collection = {.rate = 1, .frequency = PROFILE_FREQUENCY, .is_partial = true}};
    const char *problem = feedback_open(feedback);
    if (problem)
        return problem;
    if (feedback->route == &route_gcc)
        feedback->collection.collector = COLLECT_EXACT;
    problem = feedback->route->collect(feedback);
    if (problem)
        return problem;
    feedback->repairs = ALL_REPAIRS;
    rectify(&feedback->flows, &(CounterGroups){0}, feedback->repairs);
    workshop->feedback = feedback;
    workshop->profiled = shaping;
    return NULL;
}

static void build(Workshop *workshop, Attempt *attempt)
{
    Job *job = workshop->job;
    attempt->flags = (StringList){0};
    for (SettingKind kind = 0; kind < SETTING_KINDS; kind++)
        if (attempt->set & SETTING(kind))
            strings_append(job->arena, &attempt->flags, &workshop->candidates.settings[kind].flags);
    strings_append(job->arena, &attempt->flags, &attempt->unfusing);
    const char *problem = NULL;
    if (attempt->set & SETTING(SETTING_FEEDBACK)) {
        problem = take_profile(workshop, attempt);
        if (!problem)
            attempt->entrant.build = feedback_apply(job->arena, attempt->feedback, &problem);
    } else {
        const Version version = version_with(job, &attempt->flags);
        attempt->entrant.build = project_build(job->arena, job->project, &version);
        problem = attempt->entrant.build->error ? "the program does not build so" : NULL;
    }
    attempt->failure = problem ? first_line(job->arena, problem) : NULL;
    if (!problem)
        attempt->code = code_read(job->arena, job->project, attempt->entrant.build);
}

/* Where the user has let roundings change, the results alone decide. */
static bool keeps_roundings(const Workshop *workshop)
{
    const Job *job = workshop->job;
    return !job->context.may_reassociate && !compiler_fast_math_flag(job->project);
}

static bool fuses_anew(const Workshop *workshop, const Attempt *attempt)
{
    const int before = workshop->plain.code.fused;
    const bool could_fuse = before > 0 && !(workshop->candidates.adds_fused_units &&
                                            attempt->set & SETTING(SETTING_NATIVE));
    return keeps_roundings(workshop) && !attempt->failure && !could_fuse &&
           attempt->code.fused > before;
}

/* Returns whether the compiler has such flags. */
static bool add_unfusing(const Workshop *workshop, Attempt *attempt, FlagPurpose purpose)
{
    const int before = attempt->unfusing.count;
    compiler_add_common_flags(workshop->job->arena, workshop->job->project, purpose,
                              &attempt->unfusing);
    return attempt->unfusing.count > before;
}

/* Each step forbids more, and is taken only if the code shows that it must be. */
static void build_unfused(Workshop *workshop, Attempt *attempt)
{
    const bool is_native = workshop->candidates.adds_fused_units &&
                           attempt->set & SETTING(SETTING_NATIVE) && keeps_roundings(workshop);
    if (!is_native) {
        build(workshop, attempt);
        if (!fuses_anew(workshop, attempt))
            return;
    }
    add_unfusing(workshop, attempt, FLAGS_NO_CONTRACTION);
    if (!workshop->fuses_anyway) {
        build(workshop, attempt);
        if (!fuses_anew(workshop, attempt))
            return;
    }
    workshop->fuses_anyway = add_unfusing(workshop, attempt, FLAGS_NO_FUSED_UNITS);
    if (!workshop->fuses_anyway)
        return;
    attempt->set &= ~SETTING(SETTING_WIDE);
    build(workshop, attempt);
}

static const char *check_code(const Workshop *workshop, const Attempt *attempt)
{
    if (!keeps_roundings(workshop))
        return NULL;
    if (!attempt->code.digest || !workshop->plain.code.digest)
        return "objdump could not read the program, so its roundings are not known";
    if (fuses_anew(workshop, attempt))
        return "the compiler fuses multiplications and additions, which changes roundings";
    const char *call = code_other_call(&workshop->plain.code, &attempt->code);
    return call ? arena_printf(workshop->job->arena,
                               "the compiler calls %s in other places, which changes roundings",
                               call)
                : NULL;
}

static const char *describe_difference(Arena *arena, const char *difference)
{
    return difference ? arena_printf(arena, "the results differ: %s", first_line(arena, difference))
                      : NULL;
}

/* Where the user's build fuses operations, other settings may fuse others. Whether that is all is
 * left to attempt_verify, which costs two builds. */
static void check_results(const Workshop *workshop, Attempt *attempt)
{
    Project *project = workshop->job->project;
    Arena *arena = arena_new();
    const Outcome outcome = entrant_run(arena, project, &attempt->entrant);
    const char *difference =
        project_check_pair(arena, project, &workshop->patched->outcome, &outcome);
    attempt->moves_digits = difference && workshop->plain.code.fused > 0 &&
                            !compiler_fast_math_flag(project) &&
                            !reference_compare_within(arena, project_reference(project), &outcome,
                                                      (Tolerance){INFINITY, 0})
                                 .difference;
    if (!attempt->moves_digits)
        attempt->failure = describe_difference(workshop->job->arena, difference);
    arena_free(arena);
}

Attempt attempt_make(Workshop *workshop, SettingSet set, const Attempt *near)
{
    Job *job = workshop->job;
    Attempt attempt = {.set = set};
    if (((set ^ near->set) & ~SETTINGS_OF_RUNS) == 0) {
        attempt = *near;
        attempt.set = set;
    } else {
        build_unfused(workshop, &attempt);
        if (!attempt.failure)
            attempt.failure = check_code(workshop, &attempt);
    }
    StringList *environment = &attempt.entrant.environment;
    *environment = (StringList){0};
    strings_append(job->arena, environment, &job->result.build.environment);
    for (SettingKind kind = 0; kind < SETTING_KINDS; kind++)
        if (set & SETTING(kind))
            strings_append(job->arena, environment,
                           &workshop->candidates.settings[kind].environment);
    if (!attempt.failure)
        check_results(workshop, &attempt);
    return attempt;
}

static Version version_of(const Job *job, const Attempt *attempt)
{
    Version version = version_with(job, &attempt->flags);
    if (attempt->feedback)
        strings_append(job->arena, &version.flags, &attempt->feedback->applied);
    return version;
}

static const char *verify_in(Job *job, Project *project, const Attempt *attempt,
                             const Entrant *entrant, Deviation *moved)
{
    Arena *arena = job->arena;
    Tuner tuner = {.arena = arena,
                   .workloads = {{.project = project}},
                   .workload_count = 1,
                   .project = project,
                   .context = &job->context};
    const Version version = version_of(job, attempt);
    const Outcome outcome = entrant_run(arena, project, entrant);
    const OutputMatch match = whole_compare(
        &tuner, &version, &(RecipeBuild){.environment = entrant->environment}, &outcome);
    if (match.rounding) {
        moved->absolute = fmax(moved->absolute, match.moved.absolute);
        moved->relative = fmax(moved->relative, match.moved.relative);
    }
    return describe_difference(arena, match.difference || match.is_numeric ? match.difference
                                                                           : match.rounding);
}

const char *attempt_verify(Workshop *workshop, const Attempt *attempt, Deviation *moved)
{
    Job *job = workshop->job;
    return attempt->moves_digits ? verify_in(job, job->project, attempt, &attempt->entrant, moved)
                                 : NULL;
}

const char *attempt_try_workload(Workshop *workshop, const Attempt *attempt, Project *other,
                                 double deadline, Deviation *moved)
{
    Job *job = workshop->job;
    Arena *arena = job->arena;
    const Version version = version_of(job, attempt);
    Contest contest = {
        other,
        {{project_build(arena, other, &job->result.version), job->result.build.environment},
         {project_build(arena, other, &version), attempt->entrant.environment}},
        .count = 2,
        .deadline = deadline};
    const char *difference = verify_in(job, other, attempt, &contest.entrants[1], moved);
    if (difference)
        return difference;
    const Speedup speedup = contest_settle(&contest);
    return speedup.high < 1 ? arena_printf(arena, "they ran at %.2fx", speedup.ratio) : NULL;
}
