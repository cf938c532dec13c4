/* Builds are what the search costs. So it starts with a bundle of settings that the profile makes
 * likely, and takes out what is not needed for as long as there is time. Each step is judged by a
 * few runs; fresh runs then decide whether the outcome is kept. */
#include "job/settings/search.h"

#include "base/files.h"
#include "job/fdo.h"
#include "job/settings/attempt.h"
#include "job/settings/lines.h"
#include "project/command_lines.h"
#include "project/compare.h"
#include "tune/tuner.h"

/* A setting is added for this gain, and taken out if that loses less. A profile, or a last digit
 * that moves, asks more of the user, and so must gain more. */
static const double WORTH_ADDING = 1.03, WORTH_KEEPING = 1.02, WORTH_A_PROFILE = 1.05,
                    WORTH_A_DIGIT = 1.05;

/* From this share of the time in branches and calls, feedback is tried first. */
static const double MOSTLY_BRANCHES = 0.6;

/* How much longer a build with settings takes, until one has been timed. */
static const double SLOWER_BUILD = 1.5;

enum { TRIAL_RUNS = 5, FINAL_ROUNDS = 3, USEFUL_TRIALS = 4, SINGLES_AFTER_A_TIE = 1 };

typedef struct {
    Job *job;
    const TuneOptions *options;
    Workshop workshop;
    double deadline;
    double build_seconds;
    Attempt best;    /* the smallest set that is about as fast as the fastest */
    Attempt fastest; /* so that small losses cannot add up */
    VECTOR(SettingSet) tried;
} SettingsSearch;

static double original_seconds(const Job *job)
{
    return reference_seconds(project_reference(job->project));
}

static double trial_seconds(double build_seconds, double run_seconds, SettingSet set)
{
    return ((set & SETTING(SETTING_FEEDBACK) ? 2 : 1) * build_seconds) + (TRIAL_RUNS * run_seconds);
}

static double first_trial_seconds(const Job *job, SettingSet set)
{
    return trial_seconds(SLOWER_BUILD * project_original(job->project)->seconds,
                         original_seconds(job), set);
}

double settings_seconds(const Job *job, double budget)
{
    const double trial = first_trial_seconds(job, 0);
    return trial > budget
               ? 0
               : (USEFUL_TRIALS * (trial + 1)) + (3 * FINAL_ROUNDS * original_seconds(job));
}

static bool is_patched(const Job *job)
{
    return job->result.speedup.runs > 0;
}

/* The time by which trials must end, for the last runs to fit. */
static double trial_deadline(const SettingsSearch *search)
{
    const double patched = search->workshop.patched->outcome.process.seconds;
    const double round = patched + (patched / search->best.ratio) +
                         (is_patched(search->job) ? original_seconds(search->job) : 0);
    const double verifying = search->best.moves_digits ? 2 * (search->build_seconds + patched) : 0;
    return search->deadline - (search->best.set ? FINAL_ROUNDS * round : 0) - verifying;
}

static bool is_worth_trying(const SettingsSearch *search, SettingSet set, const Attempt *rival)
{
    for (int i = 0; i < search->tried.count; i++)
        if (search->tried.items[i] == set)
            return false;
    if (set == 0 || set == rival->set || process_is_interrupted() ||
        project_fault(search->job->project))
        return false;
    const double run = search->workshop.patched->outcome.process.seconds / rival->ratio;
    const bool builds = ((set ^ search->best.set) & ~SETTINGS_OF_RUNS) != 0;
    /* A profile is taken again only for a larger set. */
    const double seconds =
        trial_seconds(builds ? search->build_seconds : 0, run, set & ~search->best.set);
    return search->tried.count == 0 || tuner_now() + seconds < trial_deadline(search);
}

static void record(const SettingsSearch *search, const Attempt *attempt)
{
    Job *job = search->job;
    SettingsTrial trial = {.ratio = attempt->ratio, .failure = attempt->failure};
    for (SettingKind kind = 0; kind < SETTING_KINDS; kind++)
        if (attempt->set & SETTING(kind))
            VECTOR_PUSH(job->arena, &trial.names, search->workshop.candidates.settings[kind].name);
    if (!process_is_interrupted())
        VECTOR_PUSH(job->arena, &job->settings.trials, trial);
}

static bool is_same_program(const Attempt *a, const Attempt *b)
{
    return a->code.digest && g_strcmp0(a->code.digest, b->code.digest) == 0 &&
           ((a->set ^ b->set) & SETTINGS_OF_RUNS) == 0;
}

static double measure(const SettingsSearch *search, const Attempt *attempt, const Attempt *rival)
{
    const Attempt *known[] = {rival, &search->best, &search->workshop.plain};
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
        if (is_same_program(attempt, known[i]))
            return known[i]->ratio;
    Contest contest = {search->job->project,
                       {rival->entrant, attempt->entrant},
                       .count = 2,
                       .deadline = trial_deadline(search)};
    return rival->ratio * contest_screen(&contest);
}

/* Has a ratio of 0 if it fails, or is not tried. */
static Attempt try_set(SettingsSearch *search, SettingSet set, const Attempt *rival)
{
    const Candidates *candidates = &search->workshop.candidates;
    set &= candidates->offered;
    if (candidates->needs_native && !(set & SETTING(SETTING_NATIVE)))
        set &= ~SETTING(SETTING_WIDE);
    if (!is_worth_trying(search, set, rival))
        return (Attempt){0};
    VECTOR_PUSH(search->job->arena, &search->tried, set);
    job_show(search->job, search->options, "trying build settings");
    Attempt attempt = attempt_make(&search->workshop, set, &search->best);
    if (attempt.entrant.build && attempt.entrant.build != search->best.entrant.build)
        search->build_seconds = attempt.entrant.build->seconds;
    attempt.ratio = attempt.failure ? 0 : measure(search, &attempt, rival);
    if (!attempt.failure && attempt.ratio == 0)
        attempt.failure = "a run failed while it was timed";
    record(search, &attempt);
    return attempt;
}

/* Makes the set the best if it gains so much over that. Returns the attempt. */
static Attempt try_for_gain(SettingsSearch *search, SettingSet set, double gain)
{
    const Attempt attempt = try_set(search, set, &search->best);
    if (attempt.moves_digits && !search->best.moves_digits)
        gain = MAX(gain, WORTH_A_DIGIT);
    if (attempt.ratio > gain * search->best.ratio)
        search->best = search->fastest = attempt;
    return attempt;
}

/* Makes a simpler set the best unless it is slower. Returns whether it did. */
static bool try_for_less(SettingsSearch *search, SettingSet set)
{
    const Attempt attempt = try_set(search, set, &search->fastest);
    if (attempt.ratio * WORTH_KEEPING < search->fastest.ratio ||
        (attempt.moves_digits && !search->best.moves_digits))
        return false;
    search->best = attempt;
    if (attempt.ratio > WORTH_KEEPING * search->fastest.ratio)
        search->fastest = attempt;
    return true;
}

static SettingSet likeliest(SettingSet set)
{
    return set & -set;
}

static void shrink(SettingsSearch *search)
{
    const SettingSet flags = search->best.set & SETTINGS_OF_FLAGS;
    if (try_for_less(search, (search->best.set & ~flags) | likeliest(flags)))
        return;
    for (int kind = SETTING_FEEDBACK - 1; kind >= 0; kind--)
        if (search->best.set & SETTING(kind))
            try_for_less(search, search->best.set & ~SETTING(kind));
}

/* Linking is the likeliest to fail or to move a digit, and wider or longer code to be slower. */
static void search_flags(SettingsSearch *search)
{
    const SettingSet runs = search->best.set & SETTINGS_OF_RUNS;
    const SettingSet all = search->workshop.candidates.offered & SETTINGS_OF_FLAGS;
    Attempt bundle = try_for_gain(search, runs | all, WORTH_ADDING);
    const double before = search->best.ratio;
    if (bundle.failure)
        bundle = try_for_gain(search, runs | (all & ~SETTING(SETTING_LINK_TIME)), WORTH_ADDING);
    else if (bundle.ratio * WORTH_ADDING < before)
        bundle = try_for_gain(
            search, runs | (all & ~SETTING(SETTING_WIDE) & ~SETTING(SETTING_UNROLL)), WORTH_ADDING);
    if (search->best.set & SETTINGS_OF_FLAGS)
        return;
    int singles = bundle.ratio * WORTH_ADDING < before ? SETTING_KINDS : SINGLES_AFTER_A_TIE;
    for (SettingSet left = all; left && singles > 0; left &= ~likeliest(left), singles--)
        try_for_gain(search, search->best.set | likeliest(left), WORTH_ADDING);
}

static void search_environment(SettingsSearch *search, SettingKind kind)
{
    try_for_gain(search, search->best.set | SETTING(kind), WORTH_ADDING);
}

static bool has_profile(const SettingsSearch *search)
{
    return search->best.set & SETTING(SETTING_FEEDBACK);
}

/* With a profile the compiler chooses what to unroll and inline by itself. */
static void search_feedback_first(SettingsSearch *search)
{
    const SettingSet plain = SETTING(SETTING_LEVEL) | SETTING(SETTING_LINK_TIME);
    const Attempt attempt =
        try_for_gain(search, plain | SETTING(SETTING_FEEDBACK), WORTH_A_PROFILE);
    if (attempt.failure)
        try_for_gain(search, SETTING(SETTING_LEVEL) | SETTING(SETTING_FEEDBACK), WORTH_A_PROFILE);
    if (!has_profile(search))
        return;
    search_environment(search, SETTING_KEEP_MEMORY);
    if (try_for_less(search, (search->best.set & SETTINGS_OF_RUNS) | SETTINGS_OF_FLAGS))
        return;
    try_for_less(search, search->best.set & ~SETTING(SETTING_LINK_TIME));
}

static void run_trials(SettingsSearch *search)
{
    const Job *job = search->job;
    const SettingSet feedback = search->workshop.candidates.offered & SETTING(SETTING_FEEDBACK);
    const bool is_first = feedback && candidates_branch_share(&job->survey) > MOSTLY_BRANCHES &&
                          first_trial_seconds(job, feedback) < search->options->budget;
    if (is_first)
        search_feedback_first(search);
    if (!search->best.set)
        search_flags(search);
    search_environment(search, SETTING_KEEP_MEMORY);
    if (!has_profile(search))
        shrink(search);
    if (!is_first)
        try_for_gain(search, search->best.set | feedback, WORTH_A_PROFILE);
    search_environment(search, SETTING_HUGE_PAGES);
}

/* Returns why the best set is not kept, or NULL. */
static const char *confirm(SettingsSearch *search, Speedup *together)
{
    Job *job = search->job;
    job_show(job, search->options, "timing the build settings");
    Contest contest = {job->project, .deadline = search->deadline};
    if (is_patched(job))
        contest.entrants[contest.count++] = (Entrant){project_original(job->project), {0}};
    contest.entrants[contest.count++] = search->workshop.plain.entrant;
    contest.entrants[contest.count++] = search->best.entrant;
    const Speedup speedup = contest_settle(&contest);
    if (speedup.runs == 0)
        return "a run with the best ones failed while it was timed";
    if (!speedup_wins(&speedup))
        return arena_printf(job->arena, "the best ran at %s, which is not significantly faster",
                            speedup_describe(job->arena, &speedup));
    *together = pairs_speedup(&contest.pairs[0]);
    const char *problem = attempt_verify(&search->workshop, &search->best, &job->settings.moved);
    if (problem)
        return arena_printf(job->arena, "the best gained %.2fx, but %s", speedup.ratio, problem);
    for (int i = 0; i < search->options->other_workloads.count; i++) {
        problem = attempt_try_workload(&search->workshop, &search->best,
                                       search->options->other_workloads.items[i], search->deadline,
                                       &job->settings.moved);
        if (problem)
            return arena_printf(job->arena, "the best gained %.2fx, but on workload %d %s",
                                speedup.ratio, i + 2, problem);
    }
    return NULL;
}

static void keep(Job *job, BuildSetting setting)
{
    BuildSettings *settings = &job->settings;
    VECTOR_PUSH(job->arena, &settings->kept, setting);
    strings_append(job->arena, &settings->flags, &setting.flags);
    strings_append(job->arena, &settings->environment, &setting.environment);
}

/* The profile has a folder of its own, since a build may rely on the one from `whet fdo`. */
static const char *deliver(SettingsSearch *search)
{
    Job *job = search->job;
    const Attempt *best = &search->best;
    BuildSetting *settings = search->workshop.candidates.settings;
    if (best->feedback) {
        const char *folder = path_join(job->arena, search->options->output, "profile");
        const char *problem =
            fdo_save(best->feedback, job->diag, &folder, &settings[SETTING_FEEDBACK].flags);
        if (problem)
            return problem;
    }
    for (SettingKind kind = 0; kind < SETTING_KINDS; kind++) {
        if (kind == SETTING_FEEDBACK && best->unfusing.count > 0)
            keep(job, (BuildSetting){"no fused operations", best->unfusing,
                                     .cost = "without it the other flags change roundings"});
        if (best->set & SETTING(kind))
            keep(job, settings[kind]);
    }
    if (job->settings.flags.count > 0)
        job->settings.edits =
            lines_for_flags(job->arena, job->project, &job->result.version, &job->settings.flags);
    return NULL;
}

static const char *explain_no_gain(const Job *job)
{
    const BuildSettings *settings = &job->settings;
    for (int i = 0; i < settings->trials.count; i++)
        if (!settings->trials.items[i].failure)
            return arena_printf(job->arena, "%d %s tried, and none was faster",
                                settings->trials.count,
                                settings->trials.count == 1 ? "set was" : "sets were");
    return settings->trials.count == 0
               ? "whet knows none that the build lacks and that would be safe"
               : arena_printf(job->arena, "with those that were tried, %s",
                              settings->trials.items[0].failure);
}

void settings_search(Job *job, const TuneOptions *options, const Patched *patched, double deadline)
{
    SettingsSearch search = {job, options, workshop_open(job, patched), deadline,
                             .build_seconds =
                                 SLOWER_BUILD * project_original(job->project)->seconds};
    if (job->has_own_feedback)
        search.workshop.candidates.offered &= ~SETTING(SETTING_FEEDBACK);
    search.best = search.fastest = search.workshop.plain;
    run_trials(&search);
    Speedup together = {0};
    const char *why = search.best.set ? confirm(&search, &together) : explain_no_gain(job);
    if (process_is_interrupted() || project_fault(job->project))
        why =
            process_is_interrupted() ? "their search was interrupted" : project_fault(job->project);
    job->settings.why_none = why ? why : deliver(&search);
    if (job->settings.why_none)
        job->settings.moved = (Deviation){0};
    else
        job->settings.together = together;
}
