/* Replaying candidates on the nodes of a cluster. Nodes differ from each other and from this
 * machine, so each task builds and times the original beside its few candidates. */
#include "tune/replay/remote.h"

#include "base/files.h"
#include "tune/replay/compile.h"
#include "tune/replay/replay.h"
#include "tune/slurm.h"

#include <math.h>

enum { CANDIDATES_A_TASK = 3 };

/* A node may be this much slower than the machine that set the limits. */
static const double slower_node = 3;

/* A task's commands: for the original and then each candidate, a compile and a run on each sample.
 */
static void add_candidate(Tuner *tuner, const TuneTarget *target, const Candidate *candidate,
                          double limit, const char **expected, SlurmTask *task)
{
    int form = replay_ranking_form(target);
    Candidate there = *candidate;
    VECTOR_PUSH(tuner->arena, &task->commands, replay_compiler(tuner, target, &there, form));
    for (int i = 0; i < target->replay.sample_count; i++) {
        const Sample *sample = &target->replay.samples[i];
        double seconds = target->replay.baselines[form].seconds[i];
        ReplayOrder order = {.candidate = &there,
                             .form = form,
                             .sample = sample,
                             .expected = expected[i],
                             .limit = 1 + (slower_node * seconds * limit / sample->weight)};
        if (!expected[i])
            expected[i] = order.results = tuner_new_path(tuner, "results", "");
        VECTOR_PUSH(tuner->arena, &task->commands, replay_driver(tuner, target, &order));
    }
}

/* A node that cannot build or run the original tells nothing about the candidates. */
static const char *check_original(const Tuner *tuner, const TuneTarget *target,
                                  const SlurmTask *task)
{
    for (int step = 0; step <= target->replay.sample_count; step++) {
        const ProcessResult *result = &task->results[step];
        if (process_succeeded(result) &&
            (step == 0 || replay_read(tuner->arena, result, INFINITY).end == TRIAL_MEASURED))
            continue;
        const char *full = disk_problem(tuner->arena, tuner->folder);
        return arena_printf(
            tuner->arena, "the original does not %s on a Slurm node, so there is no verdict: %s",
            step == 0 ? "compile" : "run",
            full ? full
                 : process_describe_failure(tuner->arena, &task->commands.items[step], result));
    }
    return NULL;
}

static Measurement read_candidate(const Tuner *tuner, const TuneTarget *target,
                                  const SlurmTask *task, int position)
{
    int first = position * (1 + target->replay.sample_count);
    if (!process_succeeded(&task->results[first]))
        return measurement_failure(
            TRIAL_NOT_COMPILED, process_describe_failure(tuner->arena, &task->commands.items[first],
                                                         &task->results[first]));
    ReplaySum sum = {0};
    for (int i = 0; i < target->replay.sample_count; i++) {
        Measurement original = replay_read(tuner->arena, &task->results[1 + i], INFINITY);
        Measurement own = replay_read(tuner->arena, &task->results[first + 1 + i], INFINITY);
        if (own.end != TRIAL_MEASURED)
            return own;
        replay_add(&sum, &target->replay.samples[i], &own, original.cost);
    }
    return replay_total(&sum);
}

const char *remote_measure(Tuner *tuner, const TuneTarget *target, const CandidateList *candidates,
                           double limit, double deadline, Measurement *measurements)
{
    int count = (candidates->count + CANDIDATES_A_TASK - 1) / CANDIDATES_A_TASK;
    SlurmTask *tasks = ARENA_ARRAY(tuner->arena, SlurmTask, count);
    const char *(*expected)[REPLAY_MAX_SAMPLES] =
        arena_alloc(tuner->arena, sizeof *expected * (size_t)count);
    for (int i = 0; i < candidates->count; i++) {
        int task = i / CANDIDATES_A_TASK;
        if (i % CANDIDATES_A_TASK == 0)
            add_candidate(tuner, target, &target->original, 2, expected[task], &tasks[task]);
        add_candidate(tuner, target, candidates->items[i], limit, expected[task], &tasks[task]);
    }
    SlurmOrder order = {tuner->options->slurm, tuner_new_path(tuner, "slurm", ""), deadline,
                        &tuner->slurm, tuner->diag};
    const char *problem = slurm_run(tuner->arena, &order, tasks, count);
    for (int i = 0; i < candidates->count; i++) {
        const SlurmTask *task = &tasks[i / CANDIDATES_A_TASK];
        const char *fault = task->results ? check_original(tuner, target, task) : NULL;
        problem = problem ? problem : fault;
        measurements[i] = task->results && !fault
                              ? read_candidate(tuner, target, task, 1 + (i % CANDIDATES_A_TASK))
                              : (Measurement){0};
    }
    for (int task = 0; task < count; task++)
        for (int i = 0; i < target->replay.sample_count; i++)
            folder_remove(expected[task][i]);
    return problem;
}
