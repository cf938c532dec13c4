/* Readying a target for its first trial. */
#include "tune/opening.h"

#include "tune/replay/replay.h"
#include "tune/switch/switch.h"
#include "tune/threshold.h"
#include "tune/trial.h"
#include "tune/whole.h"

static void give_up(TuneTarget *target, const char *why)
{
    target->result->why_not = why;
    target->progress.is_exhausted = target->is_decided = true;
}

void opening_run(Tuner *tuner, TuneTarget *target)
{
    target->progress.is_open = true;
    if (!target->not_timed && target->calls == 0) {
        give_up(target, "the program does not run it");
        return;
    }
    if (tuner->measure.pattern && target->replay.sample_count > 0) {
        target->replay.sample_count = 0;
        target->result->not_replayed = "the recipe judges by a number that the program prints";
    }
    if (target->replay.sample_count > 0)
        replay_open(tuner, target);
    threshold_fix(tuner, target);
    if (target->replay.sample_count == 0)
        switch_open(tuner, target);
    const bool runs_whole = target->replay.sample_count == 0 && !target->switched.is_on;
    const char *problem = runs_whole ? whole_open(tuner, target) : NULL;
    if (problem)
        give_up(target, arena_printf(tuner->arena, "the original cannot be measured: %s", problem));
    else
        trial_recall(tuner, target);
}

void opening_run_free(Tuner *tuner, const TuneTargets *targets)
{
    for (int i = 0; i < targets->count && !process_is_interrupted(); i++) {
        TuneTarget *target = targets->items[i];
        if (target->replay.sample_count == 0)
            switch_open(tuner, target);
        if (target->switched.is_on || (!target->not_timed && target->calls == 0))
            opening_run(tuner, target);
    }
}
