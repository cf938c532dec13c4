/* The program with the present winners in it. */
#ifndef WHET_TUNE_CONFIRM_ASSEMBLY_H
#define WHET_TUNE_CONFIRM_ASSEMBLY_H

#include "tune/whole.h"

typedef struct {
    TuneTargets winners;
    Settings settings;
    StringList names;
    Rewrite rewrite;
    Version version;
    const Build *build;
    OutputMatch match; /* a failure to build is a difference too */
} Assembly;

/* Only the winners among the targets, their settings and their names. */
Assembly assembly_plan(const Tuner *tuner, const TuneTargets *targets);

/* Also builds the program. Without a build, or with one that failed, its match says why. */
Assembly assembly_build(Tuner *tuner, const TuneTargets *targets);

/* Builds, runs and compares. The winners that change the results are dropped. */
Assembly assembly_sound(Tuner *tuner, const TuneTargets *targets);

/* Takes away a target's winner. */
void assembly_drop(TuneTarget *target, const char *why);

/* The same, with the reason that `what` runs at a speedup that is too small. */
void assembly_drop_loser(Arena *arena, TuneTarget *target, const char *what,
                         const Speedup *speedup);

#endif
