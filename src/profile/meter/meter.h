/* Measures the arrays that MATLAB expressions fill. With each large array freshly mapped, every
 * block and every copy of a chain causes one page fault for each page of its result. */
#ifndef WHET_PROFILE_METER_METER_H
#define WHET_PROFILE_METER_METER_H

#include "base/diag.h"
#include "engine/explain.h"

typedef struct {
    double measured, expected; /* bytes */
    bool is_taken;
} Reading;

/* Puts the meter into a folder, and adds what a run needs to use it. Returns a problem or NULL. */
const char *meter_open(Arena *arena, const char *folder, StringList *environment);

/* The readings of that run, numbered from 0. */
Reading *meter_read(Arena *arena, const char *folder, int count);

/* Deduces the model of an engine, "octave-cli" or "matlab". Returns a problem or NULL. */
const char *meter_calibrate(Arena *arena, const char *engine, EngineModel *model);

/* Runs the unit's file, and measures each statement that has no effects the first time it is
 * reached. Returns false after reporting why it cannot. */
bool meter_check(Arena *arena, const char *engine, const Unit *unit, Explanation *explanation,
                 Diag *diag);

#endif
