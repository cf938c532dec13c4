/* What this machine offers whet. */
#ifndef WHET_JOB_DOCTOR_H
#define WHET_JOB_DOCTOR_H

#include "base/arena.h"

typedef struct {
    const char *name, *purpose;
    bool is_required; /* for optimizing a C program */
    bool is_found;
    const char *detail; /* its version, or how to get it */
} Finding;

typedef VECTOR(Finding) Findings;

Findings doctor_examine(Arena *arena);

#endif
