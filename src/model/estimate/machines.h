/* Simple models of machines, real or theoretical, and the file that describes them. */
#ifndef WHET_MODEL_ESTIMATE_MACHINES_H
#define WHET_MODEL_ESTIMATE_MACHINES_H

#include "base/diag.h"

enum { MODEL_MAX_COUNTS = 16 };

/* Costs are in cycles. */
typedef struct {
    const char *name;
    double processors[MODEL_MAX_COUNTS]; /* the counts to try; INFINITY is unlimited */
    int counts;
    double fork; /* to start and join the processors for one loop */
    double vector_length;
    double vector_cost;    /* of a whole vector operation, in scalar ones */
    double vector_startup; /* once a loop */
    double add, multiply, divide, call, loop;
    double memory, strided_memory; /* strided: the innermost loop steps across rows */
} MachineModel;

typedef VECTOR(MachineModel) MachineModels;

/* Appends the machines that a file describes. Returns false after reporting what is wrong. */
bool machine_models_read(Arena *arena, const Source *file, MachineModels *models, Diag *diag);

/* The four theoretical machines, and then the one that this runs on. */
MachineModels machine_models_standard(Arena *arena, int vector_bytes);

/* Sets the counts from text such as "1, 8, unlimited". Returns what is wrong with it, or NULL. */
const char *machine_model_set_processors(Arena *arena, MachineModel *model, const char *text);

#endif
