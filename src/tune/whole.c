/* Judging by runs of the whole program: what a run costs, and whether its results are the same. */
#include "tune/whole.h"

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
                               const RecipeBuild *wishes, Outcome *outcome)
{
    tuner_add_exact_flags(arena, wishes, &version.flags);
    const Build *build = capture_build(arena, tuner, &version);
    if (!build->error)
        *outcome = project_run(arena, tuner->project, build, &wishes->environment, 0);
    return build->error;
}

static const char *compare_exactly(Arena *arena, Tuner *tuner, const Version *version,
                                   const RecipeBuild *wishes)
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
    error = run_exactly(arena, tuner, *version, wishes, &outcome);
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

const char *whole_describe_rounding(Arena *arena, const Likeness *likeness)
{
    if (!likeness->is_numeric)
        return arena_printf(arena, "the output differs by an amount that cannot be measured (%s)",
                            likeness->rounding);
    return arena_printf(arena, "numbers in the output move by up to %.2g relative, %.2g absolute",
                        likeness->moved.relative, likeness->moved.absolute);
}

/* Why a difference that is only rounding cannot pass, or NULL. */
static const char *hold_to_tolerance(const Tuner *tuner, const Outcome *outcome,
                                     const Likeness *likeness)
{
    Arena *arena = tuner->arena;
    const char *flag = tuner_fast_math_flag(tuner);
    Tolerance tolerance = whole_loose_tolerance(tuner);
    if (!flag ||
        !reference_compare_within(arena, project_reference(tuner->project), outcome, tolerance)
             .difference)
        return NULL;
    return arena_printf(
        arena, "under your %s %s, and must stay %s%s", flag,
        whole_describe_rounding(arena, likeness), tolerance_describe(arena, tolerance),
        likeness->is_numeric ? "; --tolerance and --absolute-tolerance allow more" : "");
}

Likeness whole_compare(Tuner *tuner, const Version *version, const RecipeBuild *wishes,
                       const Outcome *outcome)
{
    Outcome level = level_with_original(tuner->arena, tuner, outcome);
    const char *difference = project_check(tuner->arena, tuner->project, &level);
    const Reference *reference = project_reference(tuner->project);
    if (reference_runs(reference) == 0 || !process_succeeded(&outcome->process) ||
        outcome->failed_check || process_is_interrupted())
        return (Likeness){.difference = difference};
    Arena *arena = arena_new();
    Comparison any = reference_compare_within(arena, reference, &level, (Tolerance){INFINITY, 0});
    Likeness likeness = {.is_numeric = !any.difference, .moved = any.moved};
    const char *exact = difference ? compare_exactly(arena, tuner, version, wishes) : NULL;
    if (exact) {
        likeness.difference = arena_strdup(tuner->arena, exact);
    } else if (difference) {
        likeness.rounding =
            arena_strdup(tuner->arena, any.difference ? any.difference : difference);
        likeness.difference = hold_to_tolerance(tuner, &level, &likeness);
    }
    arena_free(arena);
    return likeness;
}

static bool has_timer(const Tuner *tuner, const Subject *subject)
{
    return !subject->not_timed && !tuner->measure.pattern;
}

static void drop_candidate(void *candidate)
{
    whole_drop(candidate);
}

void whole_prepare(Tuner *tuner, Subject *subject, const Rewrite *rewrite, Candidate *candidate)
{
    Arena *arena = candidate->arena = arena_new();
    arena_defer(tuner->arena, candidate, drop_candidate);
    SubjectList timed = {.items = &subject, .count = has_timer(tuner, subject)};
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
}

/* The first complete run of a candidate has its results compared. */
static Measurement judge_run(Arena *arena, Tuner *tuner, const Subject *subject,
                             Candidate *candidate, const TimedRun *run)
{
    const Outcome *outcome = &run->outcome;
    if (outcome->process.end != PROCESS_EXITED)
        return measurement_failure(outcome->process.end == PROCESS_TIMED_OUT ? TRIAL_TIMED_OUT
                                                                             : TRIAL_CRASHED,
                                   arena_printf(tuner->arena, "the program %s",
                                                process_describe_end(arena, &outcome->process)));
    if (!subject->whole.stop_after && !candidate->is_verified && candidate != &subject->original) {
        Likeness likeness = whole_compare(tuner, &candidate->version, &candidate->wishes, outcome);
        if (likeness.difference) {
            Measurement failure = measurement_failure(TRIAL_DIFFERED, likeness.difference);
            failure.is_rounding = likeness.rounding != NULL;
            return failure;
        }
        candidate->is_verified = true;
    }
    double cost = has_timer(tuner, subject) ? capture_seconds(arena, run, subject)
                                            : whole_cost(tuner, outcome);
    if (!(cost > 0))
        return measurement_failure(
            TRIAL_CRASHED,
            tuner->measure.pattern
                ? arena_printf(tuner->arena, "the program printed no positive number for '%s'",
                               tuner->measure.pattern)
                : "the program did not come to the nest");
    return (Measurement){.cost = cost / subject->whole.run_cost};
}

Measurement whole_measure(Tuner *tuner, Subject *subject, Candidate *candidate, double limit)
{
    if (!candidate->build)
        candidate->build = capture_build(candidate->arena, tuner, &candidate->version);
    if (candidate->build->error)
        return measurement_failure(TRIAL_NOT_COMPILED,
                                   arena_strdup(tuner->arena, candidate->build->error));
    bool is_cut = limit > 0 && !tuner->measure.pattern;
    Arena *arena = arena_new();
    TimedRun run =
        capture_run(arena, tuner, candidate->build, &candidate->wishes, subject->whole.stop_after,
                    is_cut ? 3 + (2 * subject->whole.run_seconds) : 0);
    if (candidate == &subject->original)
        subject->whole.run_seconds = run.outcome.process.seconds;
    Measurement measurement = judge_run(arena, tuner, subject, candidate, &run);
    arena_free(arena);
    return measurement;
}

const char *whole_open(Tuner *tuner, Subject *subject)
{
    if (has_timer(tuner, subject) && subject->seconds > 4 * trial_seconds && subject->calls >= 8)
        subject->whole.stop_after =
            1 + (int64_t)((double)subject->calls * trial_seconds / subject->seconds);
    Arena *arena = arena_new();
    Rewrite rewrite = tuner_rewrite(arena, tuner, NULL, &(StringList){0});
    if (subject->nest == WHOLE_PROGRAM)
        rewrite.run.build = (RecipeBuild){0};
    whole_prepare(tuner, subject, &rewrite, &subject->original);
    arena_free(arena);
    subject->whole.run_cost = 1;
    Measurement first = whole_measure(tuner, subject, &subject->original, 0);
    subject->whole.run_cost = first.cost;
    if (subject->not_timed)
        subject->seconds = subject->whole.run_seconds *
                           (subject->result->nest.share > 0 ? subject->result->nest.share : 1);
    return first.detail;
}
