/* How an engine runs array expressions: which instructions it combines into one pass over the data,
 * and which slices it copies. A model is a JSON file; those in models/ are built in. */
#ifndef WHET_MATLAB_ENGINE_MODEL_H
#define WHET_MATLAB_ENGINE_MODEL_H

#include "base/arena.h"
#include "base/json.h"

typedef enum {
    SLICE_CONTIGUOUS, /* A(2:n), A(:, j) */
    SLICE_STRIDED,    /* A(1:2:n), A(i, :) */
    SLICE_REVERSED,   /* A(n:-1:1) */
    SLICE_INDEXED,    /* A(list) */
    SLICE_INTERIOR,   /* A(2:m, 2:n) */
    SLICE_KINDS,
} SliceKind;

typedef struct {
    const char *name, *source;
    StringList combinable; /* by MATLAB's names: plus, times, sin */
    bool copies[SLICE_KINDS];
} EngineModel;

/* A built-in model by its name, or else the one in a file. Returns a problem or NULL. */
const char *engine_model_load(Arena *arena, const char *name, EngineModel *model);

json_t *engine_model_json(const EngineModel *model);
bool engine_combines(const EngineModel *model, const char *instruction);
const char *engine_slice_name(SliceKind kind);

#endif
