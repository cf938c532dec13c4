/* The life of one trial: settings become a candidate, which is built, measured and judged. */
#include "tune/trial.h"

#include "base/background.h"
#include "tune/candidate.h"
#include "tune/confirm/bits.h"
#include "tune/replay/compile.h"
#include "tune/replay/remote.h"
#include "tune/replay/replay.h"
#include "tune/replay/reproducer.h"
#include "tune/study.h"
#include "tune/switch/turns.h"
#include "tune/whole.h"

#include <math.h>
#include <string.h>

enum { BATCH_MAX = 64, MOST_COMPILERS = 8, MOST_SUGGESTIONS = 3 };

/* A job may have time for one build with switches only, so that holds a hot nest's first plans,
 * unless writing them takes this long past their time. */
enum { FIRST_PLANS = 4 };
static const double first_plans_grace = 1.5;

/* Under the user's flags, a larger difference than this is unlikely to be rounding. */
static const double rounding_error = 1e-4;

/* With --reassociate and no tolerance from the user: of the largest magnitude in an array. */
static const double reassociation_error = 1e-6;

/* What an optimizing compiler takes for a byte of loops, until that has been measured. */
static const double usual_byte_seconds = 5e-5;

/* Of the time for a batch's variants, what is expected to go to writing them. */
static const double writing_part = 0.2;

/* A candidate on its way through a batch. */
typedef struct {
    Candidate *candidate;
    ParameterList met;
    const Candidate *twin; /* an earlier one with the same text */
    Background *compile;
    Measurement measurement; /* all zeroes until it is known */
    bool is_recalled;        /* from the store */
} Entry;

static void find_best(TuneTarget *target)
{
    target->best = NULL;
    for (int i = 0; i < target->candidates.count; i++) {
        Candidate *candidate = target->candidates.items[i];
        if (candidate->cost > 0 && candidate->cost < target_best_cost(target))
            target->best = candidate;
    }
}

const char *trial_blame(const Tuner *tuner, const TuneTarget *target, bool is_unproven)
{
    if (is_unproven || target->nest == WHOLE_PROGRAM)
        return "the recipe asks for a change that whet cannot prove";
    if (tuner->context->may_reassociate)
        return "reassociation moves them by more than the tolerance";
    const char *function = bits_vector_function(target);
    if (function)
        return arena_printf(tuner->arena,
                            "the compiler has probably switched to or from a vector `%s`, which "
                            "rounds differently (--reassociate allows that)",
                            function);
    return "this is a bug in whet or in the compiler, please report it";
}

void trial_report_difference(const Tuner *tuner, const TuneTarget *target, bool is_unproven,
                             const char *evidence)
{
    const char *blame = trial_blame(tuner, target, is_unproven);
    tuner_show(tuner, NULL);
    diag_warning(tuner->diag, target->result->nest.span,
                 "a variant gives different results and is left out; %s: %s", blame, evidence);
}

void trial_fail(TuneTarget *target, Candidate *candidate, TrialEnd end, const char *detail)
{
    Trial *trial = &target->result->trials.items[candidate->trial];
    *trial = (Trial){.settings = trial->settings,
                     .end = end,
                     .at = trial->at,
                     .took_turns = trial->took_turns,
                     .detail = detail};
    candidate->cost = INFINITY;
    search_score(target->progress.search, candidate->point, INFINITY);
    find_best(target);
}

static bool is_tolerated(const Tuner *tuner, const Measurement *measurement)
{
    double relative = project_tolerance(tuner->project).relative;
    return measurement->differing == 0 ||
           (tuner->context->may_reassociate &&
            measurement->error <= (relative > 0 ? relative : reassociation_error));
}

/* Only the first difference of a nest is shown and saved: the others are likely the same. */
static Measurement differed(Tuner *tuner, TuneTarget *target, const Candidate *candidate, int form,
                            const Measurement *measurement)
{
    const char *detail = arena_printf(
        tuner->arena, "%" G_GINT64_FORMAT " of %" G_GINT64_FORMAT " elements differ, by up to %.2g",
        measurement->differing, measurement->compared, measurement->error);
    if (!target->progress.has_differed) {
        detail = arena_printf(tuner->arena, "%s; see %s", detail,
                              reproducer_save(tuner, target, candidate, form));
        trial_report_difference(tuner, target, candidate->is_unproven, detail);
    }
    target->progress.has_differed = true;
    return measurement_failure(TRIAL_DIFFERED, detail);
}

static Measurement replay_in_form(Tuner *tuner, TuneTarget *target, Candidate *candidate, int form,
                                  double limit)
{
    const char *problem = replay_build(tuner, target, candidate, form);
    if (problem)
        return measurement_failure(TRIAL_NOT_COMPILED, problem);
    return replay_measure(tuner, target, candidate, form, limit);
}

/* The verdict: both built without contraction, and compared bit for bit. */
static Measurement compare_exactly(Tuner *tuner, TuneTarget *target, Candidate *candidate, int form)
{
    Measurement exact = replay_in_form(tuner, target, candidate, form | FORM_EXACT, 0);
    if (exact.end == TRIAL_MEASURED && !is_tolerated(tuner, &exact))
        return differed(tuner, target, candidate, form, &exact);
    return exact;
}

Measurement trial_measure(Tuner *tuner, TuneTarget *target, Candidate *candidate, double limit)
{
    bool is_ready = candidate == &target->original || candidate_is_prepared(candidate);
    const char *problem = is_ready ? NULL : candidate_prepare(tuner, target, candidate, NULL);
    if (problem)
        return measurement_failure(TRIAL_REFUSED, problem);
    if (target->replay.sample_count > 0)
        return replay_in_form(tuner, target, candidate, replay_ranking_form(target), limit);
    problem = whole_open(tuner, target);
    if (problem)
        return measurement_failure(
            TRIAL_CRASHED,
            arena_printf(tuner->arena, "the original cannot be measured: %s", problem));
    return whole_measure(tuner, target, candidate, limit);
}

/* Results that are the original's bits under the user's own flags need no second proof in full. */
static Measurement prove(Tuner *tuner, TuneTarget *target, Candidate *candidate)
{
    const char *problem =
        candidate_is_prepared(candidate) ? NULL : candidate_prepare(tuner, target, candidate, NULL);
    if (problem)
        return measurement_failure(TRIAL_REFUSED, problem);
    Measurement proof = compare_exactly(tuner, target, candidate, replay_ranking_form(target));
    if (proof.end != TRIAL_MEASURED || replay_ranking_form(target) == 0)
        return proof;
    proof = replay_in_form(tuner, target, candidate, 0, 0);
    if (proof.end != TRIAL_MEASURED || is_tolerated(tuner, &proof))
        return proof;
    return compare_exactly(tuner, target, candidate, 0);
}

bool trial_verify(Tuner *tuner, TuneTarget *target, Candidate *candidate)
{
    if (target->replay.sample_count == 0)
        return true;
    Measurement proof = prove(tuner, target, candidate);
    if (proof.end == TRIAL_MEASURED)
        target->result->elements_compared = proof.compared;
    else if (!process_is_interrupted())
        trial_fail(target, candidate, proof.end,
                   proof.detail ? proof.detail : "its replay does not end");
    return proof.end == TRIAL_MEASURED;
}

static const Candidate *find_twin(const TuneTarget *target, const Candidate *candidate)
{
    if (strcmp(target->original.digest, candidate->digest) == 0)
        return &target->original;
    for (int i = 0; i < target->candidates.count; i++)
        if (strcmp(target->candidates.items[i]->digest, candidate->digest) == 0)
            return target->candidates.items[i];
    return NULL;
}

/* Makes the entry known to the search and, if its text is new, to the target. */
static void enter(Tuner *tuner, TuneTarget *target, Entry *entry)
{
    Candidate *candidate = entry->candidate;
    candidate->settings = search_settings(tuner->arena, &entry->met);
    candidate->point = search_visit(target->progress.search, &entry->met);
    if (entry->measurement.end == TRIAL_REFUSED)
        return;
    entry->twin = find_twin(target, candidate);
    if (!entry->twin)
        VECTOR_PUSH(tuner->arena, &target->candidates, candidate);
}

static bool is_to_measure(const Entry *entry)
{
    return !entry->twin && entry->measurement.end == TRIAL_MEASURED && entry->measurement.cost == 0;
}

static bool is_remote(const Tuner *tuner, const TuneTarget *target)
{
    return tuner->options->slurm && target->replay.sample_count > 0;
}

static bool propose(Tuner *tuner, TuneTarget *target, Entry *entry)
{
    *entry = (Entry){.candidate = ARENA_NEW(tuner->arena, Candidate)};
    if (!search_next(target->progress.search, &entry->candidate->settings))
        return false;
    const char *problem = candidate_prepare(tuner, target, entry->candidate, &entry->met);
    if (problem)
        entry->measurement = measurement_failure(TRIAL_REFUSED, problem);
    enter(tuner, target, entry);
    if (is_to_measure(entry) && target->replay.sample_count > 0 && !is_remote(tuner, target)) {
        Command command =
            replay_compiler(tuner, target, entry->candidate, replay_ranking_form(target));
        entry->compile = background_start(tuner->arena, &command);
    }
    return true;
}

static void await_compiler(const TuneTarget *target, Entry *entry)
{
    ProcessEnd end = PROCESS_EXITED;
    const char *problem = entry->compile ? background_finish(entry->compile, &end) : NULL;
    if (!problem)
        return;
    entry->candidate->programs[replay_ranking_form(target)] = NULL;
    entry->measurement = measurement_failure(TRIAL_NOT_COMPILED, problem);
}

static double best_call_seconds(const TuneTarget *target)
{
    return target->replay.baselines[replay_ranking_form(target)].seconds[0] *
           target_best_cost(target);
}

/* The longer a call takes, the sooner a loser is stopped. */
static double cut_limit(const TuneTarget *target)
{
    return target_best_cost(target) * (best_call_seconds(target) > 0.5 ? 1.2 : 2);
}

/* Noise could hide a winner just behind the best, and a short replay costs less than its compile.
 */
static Measurement measure_locally(Tuner *tuner, TuneTarget *target, Candidate *candidate)
{
    Measurement first = trial_measure(tuner, target, candidate, cut_limit(target));
    double behind = first.cost / target_best_cost(target);
    if (first.end != TRIAL_MEASURED || target->replay.sample_count == 0 || behind < 1 ||
        behind > 1.25 || best_call_seconds(target) > 0.2)
        return first;
    Measurement second = trial_measure(tuner, target, candidate, cut_limit(target));
    return second.end == TRIAL_MEASURED && second.cost < first.cost ? second : first;
}

/* A large difference is looked into at once, so that a wrong variant does not lead the search. */
static Measurement look_into(Tuner *tuner, TuneTarget *target, Candidate *candidate,
                             Measurement measurement)
{
    if (measurement.end == TRIAL_DIFFERED && !measurement.is_rounding &&
        !target->progress.has_differed) {
        trial_report_difference(tuner, target, candidate->is_unproven, measurement.detail);
        target->progress.has_differed = true;
    }
    if (measurement.end != TRIAL_MEASURED || measurement.error <= rounding_error ||
        (target->replay.amplifies_rounding && !candidate->is_unproven))
        return measurement;
    Measurement exact = compare_exactly(tuner, target, candidate, replay_ranking_form(target));
    target->replay.amplifies_rounding |= exact.end == TRIAL_MEASURED;
    return exact.end == TRIAL_MEASURED ? measurement : exact;
}

static Measurement copy_twin(const TuneTarget *target, const Candidate *twin)
{
    if (twin == &target->original)
        return (Measurement){.cost = 1, .detail = "the same as the original"};
    const Trial *trial = &target->result->trials.items[twin->trial];
    return (Measurement){.end = trial->end,
                         .cost = twin->cost,
                         .detail = trial->detail ? trial->detail : "the same as an earlier trial"};
}

static void record(Tuner *tuner, TuneTarget *target, const Entry *entry)
{
    const Measurement *measurement = &entry->measurement;
    Candidate *candidate = entry->candidate;
    Trial trial = {.settings = candidate->settings,
                   .end = measurement->end,
                   .at = tuner_now() - tuner->search_start,
                   .took_turns = candidate->variant && !entry->twin,
                   .detail = measurement->was_cut ? "stopped early, as it was clearly slower"
                                                  : measurement->detail};
    if (measurement->end == TRIAL_MEASURED) {
        trial.seconds = measurement->cost * target->seconds;
        trial.speedup = 1 / measurement->cost;
    }
    candidate->cost = measurement->end == TRIAL_MEASURED ? measurement->cost : INFINITY;
    candidate->trial = target->result->trials.count;
    VECTOR_PUSH(tuner->arena, &target->result->trials, trial);
    if (tuner->store && !entry->is_recalled)
        store_add(tuner->store, target->progress.study,
                  &(StoredTrial){entry->met, candidate->digest, trial, measurement->cost});
    search_score(target->progress.search, candidate->point, measurement->cost);
    double before = target_best_cost(target);
    find_best(target);
    target->progress.trials_since_gain =
        candidate->cost < 0.97 * before ? 0 : target->progress.trials_since_gain + 1;
    if (entry->twin || candidate->cost > 1.1 * before)
        whole_drop(candidate);
}

static void measure(Tuner *tuner, TuneTarget *target, Entry *entry)
{
    if (entry->twin) {
        entry->measurement = copy_twin(target, entry->twin);
        return;
    }
    if (is_to_measure(entry))
        entry->measurement = measure_locally(tuner, target, entry->candidate);
    entry->measurement = look_into(tuner, target, entry->candidate, entry->measurement);
}

static double byte_seconds(const Tuner *tuner)
{
    return tuner->byte_seconds > 0 ? tuner->byte_seconds : usual_byte_seconds;
}

/* How many candidates with new texts a batch may have. Behind a switch each needs a call. */
static int batch_size(const Tuner *tuner, const TuneTarget *target)
{
    enum { FEW_BUILDS = 20 };
    const bool is_costly = FEW_BUILDS * switch_least_seconds(tuner) > tuner->options->budget;
    if (target->switched.is_on)
        return (int)CLAMP((switch_timed_calls(target) * switch_most_runs(&target->switched)) - 1, 1,
                          is_costly ? SWITCH_MAX_VARIANTS : SWITCH_USUAL_VARIANTS);
    if (is_remote(tuner, target))
        return REMOTE_BATCH;
    return target->replay.sample_count > 0 ? (int)MIN(g_get_num_processors(), MOST_COMPILERS) : 1;
}

/* The first batch has no costs to go by, so it holds only what the recipe and the store suggest.
 * But builds with switches are few, and each is filled as far as the target's credit goes. */
static bool may_add(TuneTarget *target, double deadline)
{
    if (target->switched.is_on && target->is_hottest && target->candidates.count < FIRST_PLANS &&
        search_is_opening(target->progress.search))
        return tuner_now() < deadline + first_plans_grace && !process_is_interrupted();
    if (tuner_now() > deadline || process_is_interrupted())
        return false;
    return target->switched.is_on
               ? target->switched.credit > 0
               : target->result->trials.count > 0 || search_is_opening(target->progress.search);
}

static int propose_batch(Tuner *tuner, TuneTarget *target, Entry *entries, double deadline)
{
    const int done = target->result->trials.count;
    const int most = tuner->options->trials > 0 ? tuner->options->trials - done : INT_MAX;
    int wanted = batch_size(tuner, target), total = 0;
    for (; total < MIN(most, BATCH_MAX) && wanted > 0; total++) {
        if (total > 0 && !may_add(target, deadline))
            break;
        if (!propose(tuner, target, &entries[total])) {
            target->progress.is_exhausted = true;
            break;
        }
        if (!is_to_measure(&entries[total]))
            continue;
        wanted--;
        target->switched.credit -= switch_bytes(target, entries[total].candidate);
        if (!entries[total].candidate->variant) /* it will take a build and a run of its own */
            target->switched.credit -= switch_least_seconds(tuner) / byte_seconds(tuner);
    }
    target->progress.is_exhausted |= total >= most;
    return total;
}

/* However long the queue is, a target's first batch is waited for. */
static void measure_remotely(Tuner *tuner, TuneTarget *target, Entry *entries, int count,
                             double deadline)
{
    CandidateList candidates = {0};
    Measurement measurements[BATCH_MAX];
    for (int i = 0; i < count; i++)
        if (is_to_measure(&entries[i]))
            VECTOR_PUSH(tuner->arena, &candidates, entries[i].candidate);
    if (candidates.count == 0)
        return;
    tuner->error = remote_measure(tuner, target, &candidates, cut_limit(target),
                                  target->result->trials.count > 0 ? deadline : 0, measurements);
    for (int i = 0, next = 0; i < count; i++)
        if (is_to_measure(&entries[i]) && measurements[next++].cost > 0)
            entries[i].measurement = measurements[next - 1];
}

/* Measures the entries that are measured one by one, and records all that have a result. */
static void finish_batch(Tuner *tuner, TuneTarget *target, Entry *entries, int count,
                         double deadline)
{
    for (int i = 0; i < count && !process_is_interrupted(); i++) {
        Entry *entry = &entries[i];
        bool is_late = tuner_now() > deadline + 1 && target->result->trials.count > 0;
        bool has_missed = is_late || is_remote(tuner, target) || entry->candidate->variant;
        if (entry->twin ? entry->twin->cost == 0 : is_to_measure(entry) && has_missed)
            continue;
        measure(tuner, target, entry);
        if (!process_is_interrupted())
            record(tuner, target, entry);
    }
}

/* Candidates compile side by side while later ones are still being written, but none is timed until
 * all compilers have ended. */
void trial_run_batch(Tuner *tuner, TuneTarget *target, double deadline)
{
    Entry entries[BATCH_MAX];
    /* It costs about two trials, which pays once the search has shown that it goes on. */
    if (target->replay.sample_count > 0 && target->candidates.count >= 2 &&
        !is_remote(tuner, target) &&
        deadline - tuner_now() > 5 * target->progress.spent / target->candidates.count)
        replay_precompile(tuner, target);
    int count = propose_batch(tuner, target, entries, deadline);
    for (int i = 0; i < count; i++)
        await_compiler(target, &entries[i]);
    if (is_remote(tuner, target))
        measure_remotely(tuner, target, entries, count, deadline);
    finish_batch(tuner, target, entries, count, deadline);
}

/* One target's part of a batch with switches. */
typedef struct {
    Entry entries[BATCH_MAX];
    Contender *contenders[BATCH_MAX]; /* NULL for an entry that needs none */
    int count;
} Part;

/* The seconds that writing and compiling the variants of one build may take. The search learns
 * between builds, so the first leave time for others, unless their fixed cost forbids. */
static double seconds_for_variants(const Tuner *tuner, double deadline)
{
    const double fixed = switch_least_seconds(tuner), left = deadline - tuner_now() - fixed;
    const double seconds = fmax(2 * fixed, left / 3);
    return fmax(left < seconds + (2 * fixed) ? left : seconds, 0);
}

/* Each target gets its part of what those before it have left. One that has overdrawn sits out. */
void trial_run_switched(Tuner *tuner, const TuneTargets *targets, double deadline)
{
    Arena *arena = arena_new();
    Part *parts = ARENA_ARRAY(arena, Part, targets->count);
    Contenders all = {0};
    double left = seconds_for_variants(tuner, deadline), parts_left = 1;
    for (int i = 0; i < targets->count && !process_is_interrupted(); i++) {
        Part *part = &parts[i];
        TuneTarget *target = targets->items[i];
        SwitchState *state = &target->switched;
        const double start = tuner_now(),
                     seconds = fmax(left, 0) * state->part / fmax(parts_left, state->part);
        const double credit = state->credit =
            fmin(state->credit, 0) + (seconds * (1 - writing_part) / byte_seconds(tuner));
        parts_left -= state->part;
        if (credit <= 0 && i > 0 && target->result->trials.count > 0)
            continue;
        part->count = propose_batch(tuner, target, part->entries, start + (seconds / 2));
        left -= tuner_now() - start + ((credit - state->credit) * byte_seconds(tuner));
        for (int k = 0; k < part->count; k++) {
            if (!is_to_measure(&part->entries[k]) || !part->entries[k].candidate->variant)
                continue;
            Contender *contender = part->contenders[k] = ARENA_NEW(arena, Contender);
            contender->target = targets->items[i];
            contender->candidate = part->entries[k].candidate;
            VECTOR_PUSH(arena, &all, contender);
        }
    }
    turns_measure(tuner, &all, &(TurnsOrder){1, 1, deadline});
    for (int i = 0; i < targets->count; i++) {
        Part *part = &parts[i];
        for (int k = 0; k < part->count; k++)
            if (part->contenders[k])
                part->entries[k].measurement = part->contenders[k]->measurement;
        finish_batch(tuner, targets->items[i], part->entries, part->count, deadline);
    }
    for (int i = 0; i < all.count; i++)
        if (all.items[i]->candidate != all.items[i]->target->best)
            whole_drop(all.items[i]->candidate);
    arena_free(arena);
}

/* A trial that differed is run again, so that its reproducer is made again. */
void trial_recall(Tuner *tuner, TuneTarget *target)
{
    if (!tuner->store)
        return;
    Study study = study_of(tuner, target);
    target->progress.study = store_study(tuner->store, &study);
    StoredTrials trials = store_trials(tuner->store, target->progress.study, false);
    for (int i = 0; i < trials.count; i++) {
        const StoredTrial *stored = &trials.items[i];
        if (stored->trial.end == TRIAL_DIFFERED)
            continue;
        Entry entry = {.candidate = ARENA_NEW(tuner->arena, Candidate),
                       .met = stored->parameters,
                       .measurement = {.end = stored->trial.end,
                                       .cost = stored->cost,
                                       .detail = stored->trial.detail},
                       .is_recalled = true};
        entry.candidate->digest = stored->digest;
        enter(tuner, target, &entry);
        record(tuner, target, &entry);
    }
    if (target->result->trials.count > 0)
        diag_remark(tuner->diag, target->result->nest.span, "resuming after %d trials from %s",
                    target->result->trials.count, tuner->options->store);
    SettingsList winners = store_winners(tuner->store, target->progress.study, MOST_SUGGESTIONS);
    for (int i = 0; i < winners.count; i++)
        search_suggest(target->progress.search, &winners.items[i]);
}
