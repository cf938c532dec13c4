/* A replay finds its data in the caches, where a nest that takes turns with others does not. And
 * each replayed nest has builds of its own, where switches share them. So in a program of many
 * nests, only those are replayed whose calls are too few or too short for turns. */
#include "tune/method.h"

#include "tune/replay/capture.h"
#include "tune/switch/switch.h"

enum { MANY_NESTS = 3, ENOUGH_CALLS = SWITCH_MAX_VARIANTS + 1 };

static const double shortest_call = 1e-6, noticeable_share = 0.02;

/* Of the nests' time: for less, saving data is not worth another build and run. */
static const double least_replayed = 0.2;

static bool has_many_nests(const Tuner *tuner, const TuneTargets *targets)
{
    int count = 0;
    for (int i = 0; i < targets->count; i++)
        count += inclusive_share(&tuner->options->profile, targets->items[i]->result->nest.span) >
                 noticeable_share;
    return count >= MANY_NESTS;
}

static bool must_replay(const Tuner *tuner)
{
    const TuneOptions *options = tuner->options;
    return options->slurm || options->captured || options->flushes_caches ||
           tuner->workload_count > 1;
}

static bool suits_turns(const TuneTarget *target)
{
    return target->calls >= ENOUGH_CALLS &&
           target->seconds > shortest_call * (double)target->calls &&
           !switch_obstacle(&target->site);
}

void method_choose(Tuner *tuner, const TuneTargets *targets)
{
    if (!has_many_nests(tuner, targets) || must_replay(tuner)) {
        capture_targets(tuner, targets);
        return;
    }
    capture_times(tuner, targets, "it shares its builds and runs with the program's other nests");
    TuneTargets unsuited = {0};
    double all = 0, theirs = 0;
    for (int i = 0; i < targets->count; i++) {
        TuneTarget *target = targets->items[i];
        all += target->seconds;
        if (target->not_timed || target->calls == 0 || suits_turns(target))
            continue;
        theirs += target->seconds;
        VECTOR_PUSH(tuner->arena, &unsuited, target);
    }
    if (theirs > least_replayed * all && !process_is_interrupted())
        capture_targets(tuner, &unsuited);
}
