/* Running a nest on its own, on its saved calls. */
#include "tune/replay/replay.h"

#include "tune/replay/compile.h"

#include <math.h>
#include <signal.h>
#include <string.h>

static const double repeat_seconds = 0.04; /* a short call is repeated for this long */
static const double long_call_seconds = 1; /* the original of a longer one is not run again */
static const double dominant_weight = 0.8;
static const double hang_factor = 20;
static const double tolerated_loss = 1.02; /* on one workload: no more than noise */

/* The same source compiled in other surroundings may be contracted otherwise. */
static const double faithful_error = 1e-3;

int replay_ranking_form(const TuneTarget *target)
{
    return target->replay.shortening.steps ? FORM_SHORT : 0;
}

static void add_option(Arena *arena, Command *command, const char *option, const char *value)
{
    if (value) {
        VECTOR_PUSH(arena, &command->arguments, option);
        VECTOR_PUSH(arena, &command->arguments, value);
    }
}

Command replay_driver(const Tuner *tuner, const TuneTarget *target, const ReplayOrder *order)
{
    Arena *arena = tuner->arena;
    Command command = process_command(arena, order->candidate->programs[order->form], NULL);
    add_option(arena, &command, "-c", order->expected);
    add_option(arena, &command, "-o", order->results);
    if (order->form == replay_ranking_form(target))
        add_option(arena, &command, "-s",
                   arena_printf(arena, "%g", repeat_seconds / sqrt(target->replay.sample_count)));
    add_option(arena, &command, "-l", arena_printf(arena, "%g", order->limit));
    if (order->form != replay_ranking_form(target))
        VECTOR_PUSH(arena, &command.arguments, "-a");
    if (tuner->options->flushes_caches)
        VECTOR_PUSH(arena, &command.arguments, "-f");
    VECTOR_PUSH(arena, &command.arguments, order->sample->input);
    if (tuner->context->threads > 0)
        VECTOR_PUSH(arena, &command.environment,
                    arena_printf(arena, "OMP_NUM_THREADS=%d", tuner->context->threads));
    const StringList *variables = &order->candidate->build_options.environment;
    for (int i = 0; i < variables->count; i++)
        VECTOR_PUSH(arena, &command.environment, variables->items[i]);
    command.timeout = 60 + (20 * order->limit);
    return command;
}

Measurement replay_read(Arena *arena, const ProcessResult *result, double limit)
{
    if (result->end == PROCESS_KILLED && result->status == SIGPROF)
        return (Measurement){.end = TRIAL_TIMED_OUT, .cost = limit, .was_cut = true};
    if (!process_succeeded(result))
        return measurement_failure(
            result->end == PROCESS_TIMED_OUT ? TRIAL_TIMED_OUT : TRIAL_CRASHED,
            arena_printf(arena, "its replay %s%s%s", process_describe_end(arena, result),
                         *result->errors ? ": " : "", result->errors));
    char *rest = NULL;
    Measurement measurement = {.cost = fmax(g_ascii_strtod(result->output, &rest), 1e-9)};
    measurement.compared = g_ascii_strtoll(rest, &rest, 10);
    measurement.differing = g_ascii_strtoll(rest, &rest, 10);
    measurement.error = g_ascii_strtod(rest, NULL);
    return measurement;
}

static Measurement run_driver(const Tuner *tuner, const TuneTarget *target,
                              const ReplayOrder *order)
{
    Command command = replay_driver(tuner, target, order);
    sandbox_guard(tuner->arena, project_sandbox(tuner->project), &command);
    ProcessResult result = process_run(tuner->arena, &command);
    return replay_read(tuner->arena, &result, order->limit);
}

void replay_add(ReplaySum *sum, const Sample *sample, const Measurement *call, double original)
{
    double cost = sample->weight * call->cost / original;
    sum->costs[sample->workload] += cost;
    sum->weights[sample->workload] += sample->weight;
    sum->all.cost += cost;
    sum->all.compared += call->compared;
    sum->all.differing += call->differing;
    sum->all.error = fmax(sum->all.error, call->error);
}

Measurement replay_total(const ReplaySum *sum)
{
    Measurement total = sum->all;
    for (int i = 0; i < TUNE_MAX_WORKLOADS; i++)
        if (sum->costs[i] > tolerated_loss * sum->weights[i])
            total.cost = fmax(total.cost, sum->costs[i] / sum->weights[i]);
    return total;
}

static double hang_seconds(const Sample *sample)
{
    return 2 + (hang_factor * sample->seconds);
}

/* A long call has been timed, and its results saved, by the capture. Its replay only has to start.
 */
static const char *run_original(Tuner *tuner, TuneTarget *target, int form, int index)
{
    Baseline *baseline = &target->replay.baselines[form];
    const Sample *sample = &target->replay.samples[index];
    bool is_known = form == 0 && sample->seconds > long_call_seconds && !tuner->options->captured;
    ReplayOrder order = {.candidate = &target->original,
                         .form = form,
                         .sample = sample,
                         .expected = form == 0 ? sample->output : NULL,
                         .results = form == 0 ? NULL : tuner_new_path(tuner, "results", ""),
                         .limit = is_known ? 0.05 : hang_seconds(sample)};
    Measurement run = run_driver(tuner, target, &order);
    is_known &= run.was_cut;
    if (form == 0 && run.differing > 0) {
        order.results = tuner_new_path(tuner, "results", "");
        run = run_driver(tuner, target, &order);
    }
    baseline->results[index] = order.results ? order.results : sample->output;
    baseline->seconds[index] = is_known ? sample->seconds : run.cost;
    if (run.end != TRIAL_MEASURED && !is_known)
        return run.detail ? run.detail : "its replay does not end";
    return run.error > faithful_error ? "its replay does not give what the program gave" : NULL;
}

static const Baseline *baseline_of(Tuner *tuner, TuneTarget *target, int form)
{
    Baseline *baseline = &target->replay.baselines[form];
    if (baseline->is_ready)
        return baseline;
    baseline->problem = NULL;
    for (int i = 0; i < target->replay.sample_count && !baseline->problem; i++)
        baseline->problem = run_original(tuner, target, form, i);
    baseline->is_ready = !process_is_interrupted();
    return baseline;
}

Measurement replay_measure(Tuner *tuner, TuneTarget *target, const Candidate *candidate, int form,
                           double limit)
{
    const Baseline *baseline = baseline_of(tuner, target, form);
    if (baseline->problem)
        return measurement_failure(TRIAL_CRASHED, baseline->problem);
    ReplaySum sum = {0};
    for (int i = 0; i < target->replay.sample_count; i++) {
        const Sample *sample = &target->replay.samples[i];
        double unit = baseline->seconds[i] / sample->weight;
        ReplayOrder order = {.candidate = candidate,
                             .form = form,
                             .sample = sample,
                             .expected = baseline->results[i],
                             .limit = limit > 0 ? 0.1 + (fmax(limit - sum.all.cost, 0) * unit)
                                                : hang_seconds(sample)};
        Measurement one = run_driver(tuner, target, &order);
        if (one.end != TRIAL_MEASURED) {
            one.cost = sum.all.cost + (one.cost / unit);
            return one;
        }
        replay_add(&sum, sample, &one, baseline->seconds[i]);
    }
    return replay_total(&sum);
}

static bool read_slots(const char *path, Slot *slots, int count)
{
    SampleHeader header;
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    bool is_read = fread(&header, sizeof header, 1, file) == 1 && header.slot_count == count &&
                   fread(slots, sizeof *slots, (size_t)count, file) == (size_t)count;
    fclose(file);
    return is_read;
}

/* A compiler may keep a copy of a routine for each of several constants. The replay has one copy,
 * so it knows only what all samples share. */
static const Slot *common_slots(Arena *arena, const TuneTarget *target)
{
    int count = target->replay.interface.variables.count;
    Slot *slots = ARENA_ARRAY(arena, Slot, count);
    Slot *other = ARENA_ARRAY(arena, Slot, count);
    for (int i = 0; i < target->replay.sample_count; i++) {
        if (!read_slots(target->replay.samples[i].input, i == 0 ? slots : other, count))
            return NULL;
        for (int k = 0; i > 0 && k < count; k++)
            if (memcmp(&slots[k], &other[k], sizeof *slots) != 0)
                slots[k].flags &= ~DATA_CONSTANT;
    }
    return slots;
}

/* A long call that stands for nearly all of the time is replayed alone, on fewer steps. */
static void find_shortening(const Tuner *tuner, TuneTarget *target)
{
    Sample *first = &target->replay.samples[0];
    const int count = target->replay.interface.variables.count;
    Slot *slots = ARENA_ARRAY(tuner->arena, Slot, count);
    if ((target->replay.sample_count > 1 &&
         (tuner->workload_count > 1 || first->weight < dominant_weight)) ||
        !read_slots(first->input, slots, count))
        return;
    target->replay.shortening =
        shorten_find(&target->site, &target->replay.interface, slots, first->seconds);
    if (target->replay.shortening.steps) {
        target->replay.sample_count = 1;
        first->weight = 1;
    }
}

static const char *open_replay(Tuner *tuner, TuneTarget *target)
{
    target->replay.slots = common_slots(tuner->arena, target);
    if (!target->replay.slots)
        return "its saved data cannot be read";
    find_shortening(tuner, target);
    int form = replay_ranking_form(target);
    const char *problem = replay_write(tuner, target, &target->result->nest, &target->original);
    if (problem)
        return problem;
    problem = replay_build(tuner, target, &target->original, form);
    if (problem)
        return arena_printf(tuner->arena, "its replay does not build: %s", problem);
    return baseline_of(tuner, target, form)->problem;
}

void replay_open(Tuner *tuner, TuneTarget *target)
{
    target->result->not_replayed = open_replay(tuner, target);
    if (target->result->not_replayed)
        target->replay.sample_count = 0;
}
