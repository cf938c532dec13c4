/* Judging by runs of the whole program: what a run costs, and whether its results are the same. */
#include "tune/whole.h"

#include "project/compare.h"
#include "tune/replay/capture.h"

#include <math.h>

/* A trial of a nest with many calls ends once the original would have spent this long in it. */
static const double trial_seconds = 0.5;

/* The last number that the pattern finds in a text, or NAN. */
static double last_number(const GRegex *pattern, const char *text)
{
    double number = NAN;
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(pattern, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *digits = g_match_info_fetch(match, 1);
        number = digits ? g_ascii_strtod(g_strdelimit(digits, "dD", 'e'), NULL) : NAN;
    }
    return number;
}

double whole_cost(const Job *job, const Outcome *outcome)
{
    if (!job->measure.pattern)
        return outcome->process.seconds;
    g_autoptr(GRegex) pattern =
        g_regex_new(job->measure.pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    double number = pattern ? last_number(pattern, outcome->process.output) : NAN;
    if (pattern && isnan(number))
        number = last_number(pattern, outcome->process.errors);
    if (!(number > 0) || isinf(number))
        return NAN;
    return job->measure.is_maximized ? 1 / number : number;
}

/* Runs a version that is built without contraction. Returns why it does not build, or NULL. */
static const char *run_exactly(Arena *arena, const Job *job, Version version,
                               const RecipeBuild *wishes, Outcome *outcome)
{
    job_add_exact_flags(arena, wishes, &version.flags);
    const Build *build = capture_build(arena, job, &version);
    if (!build->error)
        *outcome = project_run(arena, job->project, build, &wishes->environment, 0);
    return build->error;
}

static const char *compare_exactly(Arena *arena, Job *job, const Version *version,
                                   const RecipeBuild *wishes)
{
    Outcome outcome = {0};
    const char *error = NULL;
    if (!job->exact_original) {
        error = run_exactly(job->arena, job, (Version){0}, &(RecipeBuild){0}, &outcome);
        if (error || process_is_interrupted())
            return error ? error : "the job was interrupted";
        job->exact_original = arena_copy(job->arena, &outcome, sizeof outcome);
    }
    error = run_exactly(arena, job, *version, wishes, &outcome);
    return error ? error : project_check_pair(arena, job->project, job->exact_original, &outcome);
}

Likeness whole_compare(Job *job, const Version *version, const RecipeBuild *wishes,
                       const Outcome *outcome)
{
    const char *difference = project_check(job->arena, job->project, outcome);
    if (!difference || !process_succeeded(&outcome->process) || outcome->failed_check ||
        process_is_interrupted())
        return (Likeness){.difference = difference};
    Arena *arena = arena_new();
    difference = compare_exactly(arena, job, version, wishes);
    Likeness likeness = {difference ? arena_strdup(job->arena, difference) : NULL, !difference};
    arena_free(arena);
    return likeness;
}

static bool has_timer(const Job *job, const Subject *subject)
{
    return !subject->not_timed && !job->measure.pattern;
}

static void drop_candidate(void *candidate)
{
    whole_drop(candidate);
}

void whole_prepare(Job *job, Subject *subject, const Rewrite *rewrite, Candidate *candidate)
{
    Arena *arena = candidate->arena = arena_new();
    arena_defer(job->arena, candidate, drop_candidate);
    SubjectList timed = {.items = &subject, .count = has_timer(job, subject)};
    Version *version = &candidate->version;
    *version = capture_timed_version(arena, job, rewrite, &timed);
    version->compiler = version->compiler ? arena_strdup(arena, version->compiler) : NULL;
    version->flags = job_copy_strings(arena, &version->flags);
    version->link_objects = job_copy_strings(arena, &version->link_objects);
}

void whole_drop(Candidate *candidate)
{
    if (candidate->arena)
        arena_free(candidate->arena);
    candidate->arena = NULL;
    candidate->build = NULL;
}

static Measurement failure(Job *job, TrialEnd end, const char *detail)
{
    return (Measurement){.end = end, .cost = INFINITY, .detail = arena_strdup(job->arena, detail)};
}

/* The first complete run of a candidate has its results compared. */
static Measurement judge_run(Arena *arena, Job *job, const Subject *subject, Candidate *candidate,
                             const TimedRun *run)
{
    const Outcome *outcome = &run->outcome;
    if (outcome->process.end != PROCESS_EXITED)
        return failure(
            job, outcome->process.end == PROCESS_TIMED_OUT ? TRIAL_TIMED_OUT : TRIAL_CRASHED,
            arena_printf(arena, "the program %s", process_describe_end(arena, &outcome->process)));
    if (!subject->stop_after && !candidate->is_verified && candidate != &subject->original) {
        Likeness likeness = whole_compare(job, &candidate->version, &candidate->wishes, outcome);
        if (likeness.difference)
            return failure(job, TRIAL_DIFFERED, likeness.difference);
        candidate->is_verified = true;
    }
    double cost =
        has_timer(job, subject) ? capture_seconds(arena, run, subject) : whole_cost(job, outcome);
    if (!(cost > 0))
        return failure(job, TRIAL_CRASHED,
                       job->measure.pattern
                           ? arena_printf(arena, "the program printed no positive number for '%s'",
                                          job->measure.pattern)
                           : "the program did not come to the nest");
    return (Measurement){.cost = cost / subject->run_cost};
}

Measurement whole_measure(Job *job, Subject *subject, Candidate *candidate, double limit)
{
    if (!candidate->build)
        candidate->build = capture_build(candidate->arena, job, &candidate->version);
    if (candidate->build->error)
        return failure(job, TRIAL_NOT_COMPILED, candidate->build->error);
    bool is_cut = limit > 0 && !job->measure.pattern;
    Arena *arena = arena_new();
    TimedRun run = capture_run(arena, job, candidate->build, &candidate->wishes,
                               subject->stop_after, is_cut ? 1 + (2 * subject->run_seconds) : 0);
    if (candidate == &subject->original)
        subject->run_seconds = run.outcome.process.seconds;
    Measurement measurement = judge_run(arena, job, subject, candidate, &run);
    arena_free(arena);
    return measurement;
}

const char *whole_open(Job *job, Subject *subject)
{
    if (has_timer(job, subject) && subject->seconds > 4 * trial_seconds && subject->calls >= 8)
        subject->stop_after =
            1 + (int64_t)((double)subject->calls * trial_seconds / subject->seconds);
    Arena *arena = arena_new();
    Rewrite rewrite = job_rewrite(arena, job, NULL, &(StringList){0});
    if (subject->nest == WHOLE_PROGRAM)
        rewrite.run.build = (RecipeBuild){0};
    whole_prepare(job, subject, &rewrite, &subject->original);
    arena_free(arena);
    subject->run_cost = 1;
    Measurement first = whole_measure(job, subject, &subject->original, 0);
    subject->run_cost = first.cost;
    if (subject->not_timed)
        subject->seconds = subject->run_seconds *
                           (subject->result->nest.share > 0 ? subject->result->nest.share : 1);
    return first.detail;
}
