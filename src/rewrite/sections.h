/* Array expressions, taken apart into their elements. */
#ifndef WHET_REWRITE_SECTIONS_H
#define WHET_REWRITE_SECTIONS_H

#include "rewrite/rewrite.h"

typedef struct {
    const Expr *first, *last, *step;
} Triplet;

typedef VECTOR(Triplet) TripletList;

/* Loops over the elements of one array or section, and so of any that has its shape. */
typedef struct {
    const Unit *unit;
    TripletList ranges; /* of the counters, in source order */
    SymbolList counters;
} Traversal;

/* The arrays and sections, and the largest scalar parts, that an expression is made of. */
typedef struct {
    ExprList arrays, scalars;
    const Expr *obstacle; /* a part that does not work element by element */
} Operands;

void sections_add_operands(const Unit *unit, const Expr *expr, Operands *operands);

/* One for each dimension of an array or section; none if a subscript is a vector. */
TripletList sections_triplets(const Unit *unit, const Expr *array);
const Expr *sections_extent(Arena *arena, Triplet triplet);

/* allocated(array) */
const Expr *sections_is_allocated(Arena *arena, const Expr *array);

/* The expression with a number in place of each question about a variable's bounds, which storing
 * to its elements does not change. */
const Expr *sections_without_shapes(Arena *arena, const Expr *expr);

Traversal sections_traverse(const Unit *unit, const Expr *array);

/* The element of an expression without an obstacle that the counters stand at. */
const Expr *sections_element(const Traversal *traversal, const Expr *expr);

/* The loops around a body, with the first dimension innermost. */
const Stmt *sections_loops(const Traversal *traversal, const Stmt *body, bool is_backward);

/* Whether two bounds differ by a literal, and then a - b. */
bool sections_distance(const Expr *a, const Expr *b, int64_t *difference);

#endif
