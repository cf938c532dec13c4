/* What all analyses of a run share. */
#ifndef WHET_MODEL_ANALYSIS_H
#define WHET_MODEL_ANALYSIS_H

#include "il/refusal.h"
#include "il/unit.h"

/* Holds the isl context. Not thread-safe. */
typedef struct Analysis Analysis;

/* Lives as long as the arena. */
Analysis *analysis_new(Arena *arena);

#endif
