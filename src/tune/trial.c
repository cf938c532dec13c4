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
#include "tune/whole.h"

#include <math.h>
#include <string.h>

enum { BATCH_MAX = 64, MOST_COMPILERS = 8, MOST_SUGGESTIONS = 3 };

/* Under the user's flags, a larger difference than this is unlikely to be rounding. */
static const double rounding_error = 1e-4;

/* With --reassociate and no tolerance from the user: of the largest magnitude in an array. */
static const double reassociation_error = 1e-6;

/* A candidate on its way through a batch. */
typedef struct {
    Candidate *candidate;
    ParameterList met;
    const Candidate *twin; /* an earlier one with the same text */
    Background *compile;
    Measurement measurement; /* all zeroes until it is known */
    bool is_recalled;        /* from the store */
} Entry;

static void find_best(Subject *subject)
{
    subject->best = NULL;
    for (int i = 0; i < subject->candidates.count; i++) {
        Candidate *candidate = subject->candidates.items[i];
        if (candidate->cost > 0 && candidate->cost < subject_best_cost(subject))
            subject->best = candidate;
    }
}

const char *trial_blame(const Tuner *tuner, const Subject *subject, bool is_unproven)
{
    if (is_unproven || subject->nest == WHOLE_PROGRAM)
        return "the recipe asks for a change that whet cannot prove";
    if (tuner->context->may_reassociate)
        return "reassociation moves them by more than the tolerance";
    const char *function = bits_vector_function(subject);
    if (function)
        return arena_printf(tuner->arena,
                            "the compiler has probably switched to or from a vector `%s`, which "
                            "rounds differently (--reassociate allows that)",
                            function);
    return "this is a bug in whet or in the compiler, please report it";
}

void trial_report_difference(const Tuner *tuner, const Subject *subject, bool is_unproven,
                             const char *evidence)
{
    const char *blame = trial_blame(tuner, subject, is_unproven);
    tuner_show(tuner, NULL);
    diag_warning(tuner->diag, subject->result->nest.span,
                 "a variant gives different results and is left out; %s: %s", blame, evidence);
}

void trial_fail(Subject *subject, Candidate *candidate, TrialEnd end, const char *detail)
{
    Trial *trial = &subject->result->trials.items[candidate->trial];
    *trial = (Trial){.settings = trial->settings, .end = end, .at = trial->at, .detail = detail};
    candidate->cost = INFINITY;
    search_score(subject->progress.search, candidate->point, INFINITY);
    find_best(subject);
}

static bool is_tolerated(const Tuner *tuner, const Measurement *measurement)
{
    double relative = project_tolerance(tuner->project).relative;
    return measurement->differing == 0 ||
           (tuner->context->may_reassociate &&
            measurement->error <= (relative > 0 ? relative : reassociation_error));
}

/* Only the first difference of a nest is shown and saved: the others are likely the same. */
static Measurement differed(Tuner *tuner, Subject *subject, const Candidate *candidate, int form,
                            const Measurement *measurement)
{
    const char *detail = arena_printf(
        tuner->arena, "%" G_GINT64_FORMAT " of %" G_GINT64_FORMAT " elements differ, by up to %.2g",
        measurement->differing, measurement->compared, measurement->error);
    if (!subject->progress.has_differed) {
        detail = arena_printf(tuner->arena, "%s; see %s", detail,
                              reproducer_save(tuner, subject, candidate, form));
        trial_report_difference(tuner, subject, candidate->is_unproven, detail);
    }
    subject->progress.has_differed = true;
    return measurement_failure(TRIAL_DIFFERED, detail);
}

static Measurement replay_in_form(Tuner *tuner, Subject *subject, Candidate *candidate, int form,
                                  double limit)
{
    const char *problem = replay_build(tuner, subject, candidate, form);
    if (problem)
        return measurement_failure(TRIAL_NOT_COMPILED, problem);
    return replay_measure(tuner, subject, candidate, form, limit);
}

/* The verdict: both built without contraction, and compared bit for bit. */
static Measurement compare_exactly(Tuner *tuner, Subject *subject, Candidate *candidate, int form)
{
    Measurement exact = replay_in_form(tuner, subject, candidate, form | FORM_EXACT, 0);
    if (exact.end == TRIAL_MEASURED && !is_tolerated(tuner, &exact))
        return differed(tuner, subject, candidate, form, &exact);
    return exact;
}

Measurement trial_measure(Tuner *tuner, Subject *subject, Candidate *candidate, double limit)
{
    bool is_ready = candidate == &subject->original || candidate_is_prepared(candidate);
    const char *problem = is_ready ? NULL : candidate_prepare(tuner, subject, candidate, NULL);
    if (problem)
        return measurement_failure(TRIAL_REFUSED, problem);
    if (subject->replay.sample_count == 0)
        return whole_measure(tuner, subject, candidate, limit);
    return replay_in_form(tuner, subject, candidate, replay_ranking_form(subject), limit);
}

/* Results that are the original's bits under the user's own flags need no second proof in full. */
static Measurement prove(Tuner *tuner, Subject *subject, Candidate *candidate)
{
    const char *problem = candidate_is_prepared(candidate)
                              ? NULL
                              : candidate_prepare(tuner, subject, candidate, NULL);
    if (problem)
        return measurement_failure(TRIAL_REFUSED, problem);
    Measurement proof = compare_exactly(tuner, subject, candidate, replay_ranking_form(subject));
    if (proof.end != TRIAL_MEASURED || replay_ranking_form(subject) == 0)
        return proof;
    proof = replay_in_form(tuner, subject, candidate, 0, 0);
    if (proof.end != TRIAL_MEASURED || is_tolerated(tuner, &proof))
        return proof;
    return compare_exactly(tuner, subject, candidate, 0);
}

bool trial_verify(Tuner *tuner, Subject *subject, Candidate *candidate)
{
    if (subject->replay.sample_count == 0)
        return true;
    Measurement proof = prove(tuner, subject, candidate);
    if (proof.end == TRIAL_MEASURED)
        subject->result->elements_compared = proof.compared;
    else if (!process_is_interrupted())
        trial_fail(subject, candidate, proof.end,
                   proof.detail ? proof.detail : "its replay does not end");
    return proof.end == TRIAL_MEASURED;
}

static const Candidate *find_twin(const Subject *subject, const Candidate *candidate)
{
    if (strcmp(subject->original.digest, candidate->digest) == 0)
        return &subject->original;
    for (int i = 0; i < subject->candidates.count; i++)
        if (strcmp(subject->candidates.items[i]->digest, candidate->digest) == 0)
            return subject->candidates.items[i];
    return NULL;
}

/* Makes the entry known to the search and, if its text is new, to the subject. */
static void enter(Tuner *tuner, Subject *subject, Entry *entry)
{
    Candidate *candidate = entry->candidate;
    candidate->settings = search_settings(tuner->arena, &entry->met);
    candidate->point = search_visit(subject->progress.search, &entry->met);
    if (entry->measurement.end == TRIAL_REFUSED)
        return;
    entry->twin = find_twin(subject, candidate);
    if (!entry->twin)
        VECTOR_PUSH(tuner->arena, &subject->candidates, candidate);
}

static bool is_to_measure(const Entry *entry)
{
    return !entry->twin && entry->measurement.end == TRIAL_MEASURED && entry->measurement.cost == 0;
}

static bool is_remote(const Tuner *tuner, const Subject *subject)
{
    return tuner->options->slurm && subject->replay.sample_count > 0;
}

static bool propose(Tuner *tuner, Subject *subject, Entry *entry)
{
    *entry = (Entry){.candidate = ARENA_NEW(tuner->arena, Candidate)};
    if (!search_next(subject->progress.search, &entry->candidate->settings))
        return false;
    const char *problem = candidate_prepare(tuner, subject, entry->candidate, &entry->met);
    if (problem)
        entry->measurement = measurement_failure(TRIAL_REFUSED, problem);
    enter(tuner, subject, entry);
    if (is_to_measure(entry) && subject->replay.sample_count > 0 && !is_remote(tuner, subject)) {
        Command command =
            replay_compiler(tuner, subject, entry->candidate, replay_ranking_form(subject));
        entry->compile = background_start(tuner->arena, &command);
    }
    return true;
}

static void await_compiler(const Subject *subject, Entry *entry)
{
    ProcessEnd end = PROCESS_EXITED;
    const char *problem = entry->compile ? background_finish(entry->compile, &end) : NULL;
    if (!problem)
        return;
    entry->candidate->programs[replay_ranking_form(subject)] = NULL;
    entry->measurement = measurement_failure(TRIAL_NOT_COMPILED, problem);
}

static double best_call_seconds(const Subject *subject)
{
    return subject->replay.baselines[replay_ranking_form(subject)].seconds[0] *
           subject_best_cost(subject);
}

/* The longer a call takes, the sooner a loser is stopped. */
static double cut_limit(const Subject *subject)
{
    return subject_best_cost(subject) * (best_call_seconds(subject) > 0.5 ? 1.2 : 2);
}

/* Noise could hide a winner just behind the best, and a short replay costs less than its compile.
 */
static Measurement measure_locally(Tuner *tuner, Subject *subject, Candidate *candidate)
{
    Measurement first = trial_measure(tuner, subject, candidate, cut_limit(subject));
    double behind = first.cost / subject_best_cost(subject);
    if (first.end != TRIAL_MEASURED || subject->replay.sample_count == 0 || behind < 1 ||
        behind > 1.25 || best_call_seconds(subject) > 0.2)
        return first;
    Measurement second = trial_measure(tuner, subject, candidate, cut_limit(subject));
    return second.end == TRIAL_MEASURED && second.cost < first.cost ? second : first;
}

/* A large difference is looked into at once, so that a wrong variant does not lead the search. */
static Measurement look_into(Tuner *tuner, Subject *subject, Candidate *candidate,
                             Measurement measurement)
{
    if (measurement.end == TRIAL_DIFFERED && !measurement.is_rounding &&
        !subject->progress.has_differed) {
        trial_report_difference(tuner, subject, candidate->is_unproven, measurement.detail);
        subject->progress.has_differed = true;
    }
    if (measurement.end != TRIAL_MEASURED || measurement.error <= rounding_error ||
        (subject->replay.amplifies_rounding && !candidate->is_unproven))
        return measurement;
    Measurement exact = compare_exactly(tuner, subject, candidate, replay_ranking_form(subject));
    subject->replay.amplifies_rounding |= exact.end == TRIAL_MEASURED;
    return exact.end == TRIAL_MEASURED ? measurement : exact;
}

static Measurement copy_twin(const Subject *subject, const Candidate *twin)
{
    if (twin == &subject->original)
        return (Measurement){.cost = 1, .detail = "the same as the original"};
    const Trial *trial = &subject->result->trials.items[twin->trial];
    return (Measurement){.end = trial->end,
                         .cost = twin->cost,
                         .detail = trial->detail ? trial->detail : "the same as an earlier trial"};
}

static void record(Tuner *tuner, Subject *subject, const Entry *entry)
{
    const Measurement *measurement = &entry->measurement;
    Candidate *candidate = entry->candidate;
    Trial trial = {.settings = candidate->settings,
                   .end = measurement->end,
                   .at = tuner_now() - tuner->search_start,
                   .detail =
                       measurement->was_cut ? "stopped as a clear loser" : measurement->detail};
    if (measurement->end == TRIAL_MEASURED) {
        trial.seconds = measurement->cost * subject->seconds;
        trial.speedup = 1 / measurement->cost;
    }
    candidate->cost = measurement->end == TRIAL_MEASURED ? measurement->cost : INFINITY;
    candidate->trial = subject->result->trials.count;
    VECTOR_PUSH(tuner->arena, &subject->result->trials, trial);
    if (tuner->store && !entry->is_recalled)
        store_add(tuner->store, subject->progress.study,
                  &(StoredTrial){entry->met, candidate->digest, trial, measurement->cost});
    search_score(subject->progress.search, candidate->point, measurement->cost);
    double before = subject_best_cost(subject);
    find_best(subject);
    subject->progress.trials_since_gain =
        candidate->cost < 0.97 * before ? 0 : subject->progress.trials_since_gain + 1;
    if (entry->twin || candidate->cost > 1.1 * before)
        whole_drop(candidate);
}

static void measure(Tuner *tuner, Subject *subject, Entry *entry)
{
    if (entry->twin) {
        entry->measurement = copy_twin(subject, entry->twin);
        return;
    }
    if (is_to_measure(entry))
        entry->measurement = measure_locally(tuner, subject, entry->candidate);
    entry->measurement = look_into(tuner, subject, entry->candidate, entry->measurement);
}

/* The first batch has no costs to go by, so it holds only what the recipe and the store suggest. */
static int propose_batch(Tuner *tuner, Subject *subject, Entry *entries, double deadline)
{
    int done = subject->result->trials.count;
    int most = tuner->options->trials > 0 ? tuner->options->trials - done : INT_MAX;
    int wanted =
        subject->replay.sample_count > 0 ? (int)MIN(g_get_num_processors(), MOST_COMPILERS) : 1;
    if (is_remote(tuner, subject))
        wanted = REMOTE_BATCH;
    int total = 0;
    for (; total < MIN(most, BATCH_MAX) && wanted > 0; total++) {
        if (total > 0 && (tuner_now() > deadline || process_is_interrupted() ||
                          (done == 0 && !search_is_opening(subject->progress.search))))
            break;
        if (!propose(tuner, subject, &entries[total])) {
            subject->progress.is_exhausted = true;
            break;
        }
        wanted -= is_to_measure(&entries[total]);
    }
    subject->progress.is_exhausted |= total >= most;
    return total;
}

/* However long the queue is, a subject's first batch is waited for. */
static void measure_remotely(Tuner *tuner, Subject *subject, Entry *entries, int count,
                             double deadline)
{
    CandidateList candidates = {0};
    Measurement measurements[BATCH_MAX];
    for (int i = 0; i < count; i++)
        if (is_to_measure(&entries[i]))
            VECTOR_PUSH(tuner->arena, &candidates, entries[i].candidate);
    if (candidates.count == 0)
        return;
    tuner->error = remote_measure(tuner, subject, &candidates, cut_limit(subject),
                                  subject->result->trials.count > 0 ? deadline : 0, measurements);
    for (int i = 0, next = 0; i < count; i++)
        if (is_to_measure(&entries[i]) && measurements[next++].cost > 0)
            entries[i].measurement = measurements[next - 1];
}

/* Candidates compile side by side while later ones are still being written, but none is timed until
 * all compilers have ended. */
void trial_run_batch(Tuner *tuner, Subject *subject, double deadline)
{
    Entry entries[BATCH_MAX];
    /* It costs about two trials, which pays once the search has shown that it goes on. */
    if (subject->replay.sample_count > 0 && subject->candidates.count >= 2 &&
        !is_remote(tuner, subject) &&
        deadline - tuner_now() > 5 * subject->progress.spent / subject->candidates.count)
        replay_precompile(tuner, subject);
    int count = propose_batch(tuner, subject, entries, deadline);
    for (int i = 0; i < count; i++)
        await_compiler(subject, &entries[i]);
    if (is_remote(tuner, subject))
        measure_remotely(tuner, subject, entries, count, deadline);
    for (int i = 0; i < count; i++) {
        Entry *entry = &entries[i];
        bool is_late = tuner_now() > deadline + 1 && subject->result->trials.count > 0;
        if (entry->twin ? entry->twin->cost == 0
                        : is_to_measure(entry) && (is_late || is_remote(tuner, subject)))
            continue;
        measure(tuner, subject, entry);
        if (process_is_interrupted())
            return;
        record(tuner, subject, entry);
    }
}

/* A trial that differed is run again, so that its reproducer is made again. */
void trial_recall(Tuner *tuner, Subject *subject)
{
    if (!tuner->store)
        return;
    Study study = study_of(tuner, subject);
    subject->progress.study = store_study(tuner->store, &study);
    StoredTrials trials = store_trials(tuner->store, subject->progress.study, false);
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
        enter(tuner, subject, &entry);
        record(tuner, subject, &entry);
    }
    if (subject->result->trials.count > 0)
        diag_remark(tuner->diag, subject->result->nest.span, "resuming after %d trials from %s",
                    subject->result->trials.count, tuner->options->store);
    SettingsList winners = store_winners(tuner->store, subject->progress.study, MOST_SUGGESTIONS);
    for (int i = 0; i < winners.count; i++)
        search_suggest(subject->progress.search, &winners.items[i]);
}
