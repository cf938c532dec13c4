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
static void add_candidate(Tuner *tuner, const Subject *subject, const Candidate *candidate,
                          double limit, const char **expected, SlurmTask *task)
{
    int form = replay_ranking_form(subject);
    Candidate there = *candidate;
    VECTOR_PUSH(tuner->arena, &task->commands, replay_compiler(tuner, subject, &there, form));
    for (int i = 0; i < subject->sample_count; i++) {
        const Sample *sample = &subject->samples[i];
        double seconds = subject->baselines[form].seconds[i];
        ReplayOrder order = {.candidate = &there,
                             .form = form,
                             .sample = sample,
                             .expected = expected[i],
                             .limit = 1 + (slower_node * seconds * limit / sample->weight)};
        if (!expected[i])
            expected[i] = order.results = tuner_new_path(tuner, "results", "");
        VECTOR_PUSH(tuner->arena, &task->commands, replay_driver(tuner, subject, &order));
    }
}

static Measurement read_candidate(const Tuner *tuner, const Subject *subject, const SlurmTask *task,
                                  int position)
{
    int first = position * (1 + subject->sample_count);
    for (int step = 0; step <= first; step += MAX(first, 1))
        if (!process_succeeded(&task->results[step]))
            return measurement_failure(TRIAL_NOT_COMPILED,
                                       process_describe_failure(tuner->arena,
                                                                &task->commands.items[step],
                                                                &task->results[step]));
    ReplaySum sum = {0};
    for (int i = 0; i < subject->sample_count; i++) {
        Measurement original = replay_read(tuner->arena, &task->results[1 + i], INFINITY);
        Measurement own = replay_read(tuner->arena, &task->results[first + 1 + i], INFINITY);
        if (original.end != TRIAL_MEASURED || own.end != TRIAL_MEASURED)
            return original.end != TRIAL_MEASURED ? original : own;
        replay_add(&sum, &subject->samples[i], &own, original.cost);
    }
    return replay_total(&sum);
}

const char *remote_measure(Tuner *tuner, const Subject *subject, const CandidateList *candidates,
                           double limit, double deadline, Measurement *measurements)
{
    int count = (candidates->count + CANDIDATES_A_TASK - 1) / CANDIDATES_A_TASK;
    SlurmTask *tasks = ARENA_ARRAY(tuner->arena, SlurmTask, count);
    const char *(*expected)[SUBJECT_MAX_SAMPLES] =
        arena_alloc(tuner->arena, sizeof *expected * (size_t)count);
    for (int i = 0; i < candidates->count; i++) {
        int task = i / CANDIDATES_A_TASK;
        if (i % CANDIDATES_A_TASK == 0)
            add_candidate(tuner, subject, &subject->original, 2, expected[task], &tasks[task]);
        add_candidate(tuner, subject, candidates->items[i], limit, expected[task], &tasks[task]);
    }
    SlurmOrder order = {tuner->options->slurm, tuner_new_path(tuner, "slurm", ""), deadline};
    const char *problem = slurm_run(tuner->arena, &order, tasks, count);
    bool is_late = problem || (deadline > 0 && tuner_now() > deadline);
    for (int i = 0; i < candidates->count; i++) {
        const SlurmTask *task = &tasks[i / CANDIDATES_A_TASK];
        measurements[i] = (Measurement){.end = TRIAL_TIMED_OUT,
                                        .cost = is_late ? 0 : INFINITY,
                                        .detail = "its Slurm task was twice lost, cancelled or out "
                                                  "of time"};
        if (task->results)
            measurements[i] = read_candidate(tuner, subject, task, 1 + (i % CANDIDATES_A_TASK));
    }
    for (int task = 0; task < count; task++)
        for (int i = 0; i < subject->sample_count; i++)
            folder_remove(expected[task][i]);
    return problem;
}
