/* Whole runs with hooks around the nests: to time them, and once to save their data. */
#ifndef WHET_TUNE_REPLAY_CAPTURE_H
#define WHET_TUNE_REPLAY_CAPTURE_H

#include "tune/subject.h"

/* Runs the original once for each workload, and sets each subject's time, calls and samples. A
 * subject that gets no samples gets the reason instead. Returns the folder of the first workload's
 * files, or NULL. */
const char *capture_subjects(Tuner *tuner, const SubjectList *subjects);

/* The rewritten program with timers around those subjects that can have them. It spoils the
 * rewrite's units. */
Version capture_timed_version(Arena *arena, const Tuner *tuner, const Rewrite *rewrite,
                              const SubjectList *subjects);

/* The same with the hooks that compare bits, around all of the subjects. */
Version capture_bits_version(Arena *arena, const Tuner *tuner, const Rewrite *rewrite,
                             const SubjectList *subjects);

/* project_build, for a version with hooks. */
const Build *capture_build(Arena *arena, const Tuner *tuner, const Version *version);

typedef struct {
    Outcome outcome;
    const char *folder; /* of the tallies; removed with the arena */
} TimedRun;

/* `stop_after` is Subject's. */
TimedRun capture_run(Arena *arena, Tuner *tuner, const Build *build, const RecipeBuild *wishes,
                     int64_t stop_after, double timeout);

/* The seconds that the run spent in a subject; 0 if it never came there. */
double capture_seconds(Arena *arena, const TimedRun *run, const Subject *subject);

#endif
