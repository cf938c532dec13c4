/* Measures how an engine evaluates MATLAB expressions, in two ways. With each large array freshly
 * mapped, every block and every copy of a chain causes one page fault for each page of its result.
 * And an event profile of the run shows the regions in which it copies and computes. */
#ifndef WHET_PROFILE_METER_METER_H
#define WHET_PROFILE_METER_METER_H

#include "base/diag.h"
#include "matlab/engine/explain.h"
#include "project/sandbox/sandbox.h"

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

/* Runs an engine with runtime/matlab/whet_meter.m on its path. The command is confined to the
 * sandbox already. */
Metered meter_run(Arena *arena, Sandbox *sandbox, const Snapshot *state, Command command, int count,
                  Diag *diag);

typedef struct {
    const char *program; /* "octave-cli" or "matlab" */
    bool is_unconfined;
} MeterEngine;

/* Deduces the model of an engine. Returns a problem or NULL. */
const char *meter_calibrate(Arena *arena, MeterEngine engine, EngineModel *model, Diag *diag);

/* Runs the unit's file, and measures each statement that has no effects the first time it is
 * reached. Returns false after reporting why it cannot. */
bool meter_check(Arena *arena, MeterEngine engine, const Unit *unit, Explanation *explanation,
                 Diag *diag);

#endif
