/* The data that a nest reads and writes, as expressions that are valid just before it. */
#ifndef WHET_MODEL_FOOTPRINT_H
#define WHET_MODEL_FOOTPRINT_H

#include "model/analysis.h"

/* One piece of memory: an array, what a pointer points at, or a scalar (first and last are then
 * the scalar itself). Pointers that the nest follows are scalars of pointer type. */
typedef struct {
    const Expr *base;         /* a, m->value, n, m->size.rows */
    const Expr *first, *last; /* the lowest and the highest element that may be touched */
    bool is_written;
    bool
        is_table; /* first and last are row pointers; a row is touched from row_first to row_last */
    const Expr *row_first, *row_last; /* subscripts */
} Piece;

typedef struct {
    const Refusal *refusal; /* why it is not known; the rest is then empty */
    ExprList conditions;    /* under which the pieces may be evaluated, to be tested in order */
    VECTOR(Piece) pieces;   /* scalars before the memory that they lead to */
    ExprList sizes;         /* the integers that decide how much work the nest does */
} Footprint;

Footprint footprint_of(Analysis *analysis, const Site *site);

/* The same without the memory that is only read, which then need not be known. */
Footprint footprint_of_writes(Analysis *analysis, const Site *site);

#endif
