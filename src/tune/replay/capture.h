/* Whole runs with probes around the nests: to time them, and once to save their data. */
#ifndef WHET_TUNE_REPLAY_CAPTURE_H
#define WHET_TUNE_REPLAY_CAPTURE_H

#include "tune/target.h"

/* Runs the original once for each workload, and sets each target's time, calls and samples. A
 * target that gets no samples gets the reason instead. Returns the folder of the first workload's
 * files, or NULL. */
const char *capture_targets(Tuner *tuner, const TuneTargets *targets);

/* The same on the present workload with timers alone, for the reason given. */
void capture_times(Tuner *tuner, const TuneTargets *targets, const char *not_replayed);

/* The rewritten program with timers around those targets that can have them. It modifies the
 * rewrite's units. */
Version capture_timed_version(Arena *arena, const Tuner *tuner, const Rewrite *rewrite,
                              const TuneTargets *targets);

typedef struct {
    Outcome outcome;
    const char *folder; /* of the tallies; removed with the arena */
} TimedRun;

/* `stop_after` is TuneTarget's. */
TimedRun capture_run(Arena *arena, Tuner *tuner, const Build *build,
                     const RecipeBuild *build_options, int64_t stop_after, double timeout);

/* What a run has left in its folder; all zeroes if it never came to the target. */
Tally capture_tally(Arena *arena, const char *folder, const TuneTarget *target);
double capture_tally_seconds(const Tally *tally);

/* The seconds that the run spent in a target; 0 if it never came there. */
double capture_seconds(Arena *arena, const TimedRun *run, const TuneTarget *target);

#endif
