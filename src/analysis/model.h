/* The affine model of a nest. */
#ifndef WHET_ANALYSIS_MODEL_H
#define WHET_ANALYSIS_MODEL_H

#include "il/refusal.h"
#include "il/unit.h"

/* The isl context that models share. Not thread-safe. */
typedef struct Analysis Analysis;

/* Lives as long as the arena, which must outlive every unit that is analysed with it. */
Analysis *analysis_new(Arena *arena);

#endif
