/* Judging by runs of the whole program: what a run costs, and whether its results are the same. */
#include "tune/whole.h"

#include "project/compilers.h"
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

/* NULL if the recipe measures time. */
static GRegex *measured_pattern(const Tuner *tuner)
{
    const char *pattern = tuner->measure.pattern;
    return pattern ? g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL) : NULL;
}

double whole_cost(const Tuner *tuner, const Outcome *outcome)
{
    if (!tuner->measure.pattern)
        return outcome->process.seconds;
    g_autoptr(GRegex) pattern = measured_pattern(tuner);
    double number = pattern ? last_number(pattern, outcome->process.output) : NAN;
    if (pattern && isnan(number))
        number = last_number(pattern, outcome->process.errors);
    if (!(number > 0) || isinf(number))
        return NAN;
    return tuner->measure.is_maximized ? 1 / number : number;
}

/* The text with each measured number as the model has it in its place. */
static void level_text(Arena *arena, const GRegex *pattern, const char *model, const char **text,
                       size_t *size)
{
    GString *level = arena_string(arena);
    g_autoptr(GMatchInfo) own = NULL;
    g_autoptr(GMatchInfo) other = NULL;
    int copied = 0;
    int begin = 0;
    int end = 0;
    g_regex_match(pattern, model, 0, &other);
    g_regex_match(pattern, *text, 0, &own);
    while (g_match_info_matches(own) && g_match_info_matches(other) &&
           g_match_info_fetch_pos(own, 1, &begin, &end) && begin >= copied) {
        g_autofree char *number = g_match_info_fetch(other, 1);
        g_string_append_len(level, *text + copied, begin - copied);
        g_string_append(level, number ? number : "");
        copied = end;
        g_match_info_next(own, NULL);
        g_match_info_next(other, NULL);
    }
    g_string_append_len(level, *text + copied, (gssize)*size - copied);
    *text = level->str;
    *size = level->len;
}

/* The number that a recipe measures is meant to change, so it is no difference. */
static Outcome level_outcome(Arena *arena, const Tuner *tuner, const Outcome *model,
                             Outcome outcome)
{
    g_autoptr(GRegex) pattern = measured_pattern(tuner);
    ProcessResult *own = &outcome.process;
    if (pattern) {
        level_text(arena, pattern, model->process.output, &own->output, &own->output_size);
        level_text(arena, pattern, model->process.errors, &own->errors, &own->errors_size);
    }
    return outcome;
}

static Outcome level_with_original(Arena *arena, Tuner *tuner, const Outcome *outcome)
{
    Workload *workload = &tuner->workloads[tuner->workload];
    if (!tuner->measure.pattern)
        return *outcome;
    if (!workload->original || workload->original->process.end == PROCESS_INTERRUPTED) {
        Outcome original =
            project_run(tuner->arena, tuner->project, project_original(tuner->project), NULL, 0);
        workload->original = arena_copy(tuner->arena, &original, sizeof original);
    }
    return level_outcome(arena, tuner, workload->original, *outcome);
}

/* Runs a version that is built without contraction. Returns why it does not build, or NULL. */
static const char *run_exactly(Arena *arena, const Tuner *tuner, Version version,
                               const RecipeBuild *build_options, Outcome *outcome)
{
    tuner_add_exact_flags(arena, tuner, build_options, &version.flags);
    const Build *build = project_build_probed(arena, tuner->project, &version);
    if (!build->error)
        *outcome = project_run(arena, tuner->project, build, &build_options->environment, 0);
    return build->error;
}

static const char *compare_exactly(Arena *arena, Tuner *tuner, const Version *version,
                                   const RecipeBuild *build_options)
{
    Workload *workload = &tuner->workloads[tuner->workload];
    Outcome outcome = {0};
    const char *error = NULL;
    if (!workload->exact_original) {
        error = run_exactly(tuner->arena, tuner, (Version){0}, &(RecipeBuild){0}, &outcome);
        if (error || process_is_interrupted())
            return error ? error : "the job was interrupted";
        workload->exact_original = arena_copy(tuner->arena, &outcome, sizeof outcome);
    }
    error = run_exactly(arena, tuner, *version, build_options, &outcome);
    if (error)
        return error;
    outcome = level_outcome(arena, tuner, workload->exact_original, outcome);
    return project_check_pair(arena, tuner->project, workload->exact_original, &outcome);
}

Tolerance whole_loose_tolerance(const Tuner *tuner)
{
    Tolerance given = project_tolerance(tuner->project);
    return given.absolute > 0 || given.relative > 0 ? given : TOLERANCE_REORDERED;
}

const char *whole_describe_rounding(Arena *arena, const OutputMatch *match)
{
    if (!match->is_numeric)
        return arena_printf(arena, "the output differs by an amount that cannot be measured (%s)",
                            match->rounding);
    return arena_printf(arena, "numbers in the output move by up to %.2g relative, %.2g absolute",
                        match->moved.relative, match->moved.absolute);
}

/* Why a difference that is only rounding cannot pass, or NULL. */
static const char *hold_to_tolerance(const Tuner *tuner, const Outcome *outcome,
                                     const OutputMatch *match)
{
    Arena *arena = tuner->arena;
    const char *flag = compiler_fast_math_flag(tuner->project);
    Tolerance tolerance = whole_loose_tolerance(tuner);
    if (!flag ||
        !reference_compare_within(arena, project_reference(tuner->project), outcome, tolerance)
             .difference)
        return NULL;
    return arena_printf(arena, "under your %s %s, and must stay %s%s", flag,
                        whole_describe_rounding(arena, match), tolerance_describe(arena, tolerance),
                        match->is_numeric ? "; --tolerance and --absolute-tolerance allow more"
                                          : "");
}

OutputMatch whole_compare(Tuner *tuner, const Version *version, const RecipeBuild *build_options,
                          const Outcome *outcome)
{
    Outcome level = level_with_original(tuner->arena, tuner, outcome);
    const char *difference = project_check(tuner->arena, tuner->project, &level);
    const Reference *reference = project_reference(tuner->project);
    if (reference_runs(reference) == 0 || !process_succeeded(&outcome->process) ||
        outcome->failed_check || process_is_interrupted())
        return (OutputMatch){.difference = difference};
    Arena *arena = arena_new();
    Comparison any = reference_compare_within(arena, reference, &level, (Tolerance){INFINITY, 0});
    OutputMatch match = {.is_numeric = !any.difference, .moved = any.moved};
    const char *exact = difference ? compare_exactly(arena, tuner, version, build_options) : NULL;
    if (exact) {
        match.difference = arena_strdup(tuner->arena, exact);
    } else if (difference) {
        match.rounding = arena_strdup(tuner->arena, any.difference ? any.difference : difference);
        match.difference = hold_to_tolerance(tuner, &level, &match);
    }
    arena_free(arena);
    return match;
}

static bool has_timer(const Tuner *tuner, const TuneTarget *target)
{
    return !target->not_timed && !tuner->measure.pattern;
}

static void drop_candidate(void *candidate)
{
    whole_drop(candidate);
}

void whole_hold(const Tuner *tuner, Candidate *candidate, Arena *arena)
{
    candidate->arena = arena;
    arena_defer(tuner->arena, candidate, drop_candidate);
}

void whole_prepare(Tuner *tuner, TuneTarget *target, const Rewrite *rewrite, Candidate *candidate)
{
    Arena *arena = arena_new();
    whole_hold(tuner, candidate, arena);
    TuneTargets timed = {.items = &target, .count = has_timer(tuner, target)};
    Version *version = &candidate->version;
    *version = capture_timed_version(arena, tuner, rewrite, &timed);
    version->compiler = version->compiler ? arena_strdup(arena, version->compiler) : NULL;
    version->flags = tuner_copy_strings(arena, &version->flags);
    version->link_objects = tuner_copy_strings(arena, &version->link_objects);
}

void whole_drop(Candidate *candidate)
{
    if (candidate->arena)
        arena_free(candidate->arena);
    candidate->arena = NULL;
    candidate->build = NULL;
    candidate->variant = NULL;
}

Measurement whole_failure(const Tuner *tuner, const Outcome *outcome)
{
    return measurement_failure(outcome->process.end == PROCESS_TIMED_OUT ? TRIAL_TIMED_OUT
                                                                         : TRIAL_CRASHED,
                               arena_printf(tuner->arena, "the program %s",
                                            process_describe_end(tuner->arena, &outcome->process)));
}

Measurement whole_verify(Tuner *tuner, const Version *version, const RecipeBuild *build_options,
                         const Outcome *outcome)
{
    const OutputMatch match = whole_compare(tuner, version, build_options, outcome);
    if (!match.difference)
        return (Measurement){0};
    Measurement failure = measurement_failure(TRIAL_DIFFERED, match.difference);
    failure.is_rounding = match.rounding != NULL;
    return failure;
}

/* The first complete run of a candidate has its results compared. */
static Measurement judge_run(Arena *arena, Tuner *tuner, const TuneTarget *target,
                             Candidate *candidate, const TimedRun *run)
{
    const Outcome *outcome = &run->outcome;
    if (outcome->process.end != PROCESS_EXITED)
        return whole_failure(tuner, outcome);
    if (!target->whole.stop_after && !candidate->is_verified && candidate != &target->original) {
        const Measurement verdict =
            whole_verify(tuner, &candidate->version, &candidate->build_options, outcome);
        if (verdict.end != TRIAL_MEASURED)
            return verdict;
        candidate->is_verified = true;
    }
    double cost =
        has_timer(tuner, target) ? capture_seconds(arena, run, target) : whole_cost(tuner, outcome);
    if (!(cost > 0))
        return measurement_failure(
            TRIAL_CRASHED,
            tuner->measure.pattern
                ? arena_printf(tuner->arena, "the program printed no positive number for '%s'",
                               tuner->measure.pattern)
                : "the program did not reach the nest");
    return (Measurement){.cost = cost / target->whole.run_cost};
}

Measurement whole_measure(Tuner *tuner, TuneTarget *target, Candidate *candidate, double limit)
{
    if (!candidate->build)
        candidate->build =
            project_build_probed(candidate->arena, tuner->project, &candidate->version);
    if (candidate->build->error)
        return measurement_failure(TRIAL_NOT_COMPILED,
                                   arena_strdup(tuner->arena, candidate->build->error));
    bool is_cut = limit > 0 && !tuner->measure.pattern;
    Arena *arena = arena_new();
    TimedRun run =
        capture_run(arena, tuner, candidate->build, &candidate->build_options,
                    target->whole.stop_after, is_cut ? 3 + (2 * target->whole.run_seconds) : 0);
    if (candidate == &target->original)
        target->whole.run_seconds = run.outcome.process.seconds;
    Measurement measurement = judge_run(arena, tuner, target, candidate, &run);
    arena_free(arena);
    return measurement;
}

const char *whole_open(Tuner *tuner, TuneTarget *target)
{
    if (target->whole.run_cost > 0)
        return target->whole.problem;
    if (has_timer(tuner, target) && target->seconds > 4 * trial_seconds && target->calls >= 8)
        target->whole.stop_after =
            1 + (int64_t)((double)target->calls * trial_seconds / target->seconds);
    Arena *arena = arena_new();
    Rewrite rewrite = tuner_rewrite(arena, tuner, NULL, &target->company);
    if (target->nest == WHOLE_PROGRAM)
        rewrite.run.build = (RecipeBuild){0};
    whole_prepare(tuner, target, &rewrite, &target->original);
    arena_free(arena);
    target->whole.run_cost = 1;
    Measurement first = whole_measure(tuner, target, &target->original, 0);
    target->whole.run_cost = first.cost;
    const double share = target->company.count > 0 ? 0 : target->result->nest.share;
    if (target->not_timed)
        target->seconds = target->whole.run_seconds * (share > 0 ? share : 1);
    target->whole.problem = first.detail;
    return first.detail;
}
