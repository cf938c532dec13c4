/* Run-time checks that a model's arrays do not overlap. */
#ifndef WHET_MODEL_OVERLAP_OVERLAP_H
#define WHET_MODEL_OVERLAP_OVERLAP_H

#include "model/model.h"

/* bounds.c */

/* Settles Array.bounds and Array.witness. Returns whether a guard can bound the array. */
bool overlap_can_bound(NestModel *model, Array *array);

/* The lowest and the highest element, with BOUNDS_BOX or BOUNDS_WHOLE. For a table, of `row`. */
void overlap_corners(NestModel *model, const Array *array, const Expr *row, const Expr **corners);

/* The address of a place's first byte, or of the one after its last, as a number. */
const Expr *overlap_address(Arena *arena, const Expr *place, bool is_end);
extern const Type overlap_address_type;

/* scan.c */

/* The memory behind one base, and where to keep its lowest address and the one after its highest.
 */
typedef struct {
    const Array *array;
    const Expr *low, *high;
} Extent;

typedef VECTOR(Extent) Extents;

/* Code that widens each to all that the nest would access, and changes nothing else. NULL if that
 * cannot be known ahead of the nest. */
const Stmt *overlap_scan(const NestModel *model, const Extents *extents);

/* sweep.c */

/* Pieces of memory in three arrays, of which the first `written` are written. */
typedef struct {
    const Symbol *low, *high, *order;
    const Expr *written, *count;
} Pieces;

/* Code that runs `on_overlap` if a written piece overlaps any other. */
const Stmt *overlap_sweep(const Unit *unit, const Pieces *pieces, const Stmt *on_overlap);

/* check.c */

/* Assumes what the checks need in order to be evaluated. */
void overlap_settle(NestModel *model);
void overlap_add_checks(NestModel *model, Guard *guard);

#endif
