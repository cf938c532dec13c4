/* Nests: the units that whet optimizes. A nest is a loop, or a run of adjacent statements from a
 * loop to a loop, that the affine model can describe as a whole. Outside those, a run of
 * Fortran's array statements is a nest too, though a refused one. */
#ifndef WHET_MODEL_NEST_H
#define WHET_MODEL_NEST_H

#include "il/refusal.h"
#include "model/analysis.h"

typedef struct {
    Routine *routine;
    Span span;
    int handle;             /* finds it, through unit_find_handle */
    const Refusal *refusal; /* why the model cannot describe this loop, or NULL. Nests inside a
                               refused loop follow it in the list */
    bool is_shared;         /* that is only a directive, which the pass `partition` can move */
} Nest;

typedef VECTOR(Nest) NestList;

/* Every nest of a routine, in source order. Groups and marks them, which changes no text. */
NestList nest_find_all(Analysis *analysis, Unit *unit, Routine *routine);

/* Likewise for a language that has Language.is_nest, with no limit on the routine's size. */
NestList nest_find_by_syntax(Unit *unit, Routine *routine);

#endif
