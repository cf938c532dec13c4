/* Measures how an engine evaluates MATLAB expressions, in two ways. With each large array freshly
 * mapped, every block and every copy of a chain causes one page fault for each page of its result.
 * And an event profile of the run shows the regions in which it copies and computes. */
#ifndef WHET_PROFILE_METER_METER_H
#define WHET_PROFILE_METER_METER_H

#include "base/diag.h"
#include "base/process.h"
#include "matlab/engine/explain.h"

typedef struct {
    bool is_taken;
    double filled; /* bytes */
    Sizes steps;   /* of the values that the chain's steps give */
    Works regions;
} Reading;

typedef struct {
    const char *problem;
    bool has_regions;  /* else events cannot be counted here, which has been remarked on */
    Reading *readings; /* by the numbers that the engine gave whet_meter */
} Metered;

/* Runs an engine with runtime/matlab/whet_meter.m on its path, which goes into `folder`. */
Metered meter_run(Arena *arena, const char *folder, Command command, int count, Diag *diag);

/* Deduces the model of an engine, "octave-cli" or "matlab". Returns a problem or NULL. */
const char *meter_calibrate(Arena *arena, const char *engine, EngineModel *model, Diag *diag);

/* Runs the unit's file, and measures each statement that has no effects the first time it is
 * reached. Returns false after reporting why it cannot. */
bool meter_check(Arena *arena, const char *engine, const Unit *unit, Explanation *explanation,
                 Diag *diag);

#endif
