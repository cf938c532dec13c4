/* What passes into and out of a nest: the variables that it names and the memory behind them. */
#ifndef WHET_TUNE_REPLAY_INTERFACE_H
#define WHET_TUNE_REPLAY_INTERFACE_H

#include "model/footprint.h"
#include "replay_format.h"

/* A variable from outside the nest. Its place in the list is its slot in a sample. */
typedef struct {
    const Symbol *symbol;
    const Expr
        *value;       /* the variable; or, with symbol a new name, a bound or a Fortran component */
    const Type *type; /* symbol's, with bounds that the replay can name */
    int flags; /* DATA_ flags. A scalar counts as written only if the program reads it later */
} Variable;

typedef struct {
    const char *problem;        /* why the nest cannot be captured; else NULL */
    VECTOR(Variable) variables; /* each after those that its type names */
    Footprint footprint;
} Interface;

Interface interface_of(Analysis *analysis, const Site *site);

/* Where a nest leaves its results. Where the elements are not known, whole arrays stand for them.
 */
typedef struct {
    Footprint footprint;
    bool is_partial; /* it may write other memory too */
    VECTOR(Piece)
    scratch; /* variables that it writes and nothing else reads, if they may be static */
    bool has_own_statics; /* it or a variant may use static memory that the other does not */
} Written;

Written interface_written(Analysis *analysis, const Site *site);

/* The DATA_ flags that a type alone decides. */
int interface_type_flags(const Unit *unit, const Type *type);

/* Whether the piece is a variable whose value a slot carries, so that it needs no range. */
bool interface_holds(const Interface *interface, const Piece *piece);

/* The type of the piece's elements; of a table, those of its rows. */
const Type *interface_element(const Piece *piece);

/* The value of an integer slot. */
int64_t interface_slot_integer(const Slot *slot);

#endif
