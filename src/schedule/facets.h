/* The inequalities that bound a contraction's instances, to be tested at points and over boxes. */
#ifndef WHET_SCHEDULE_FACETS_H
#define WHET_SCHEDULE_FACETS_H

#include "il/polynomial.h"
#include "model/contraction.h"

/* scales . point + rest >= 0 */
typedef struct {
    int64_t scales[AXES];
    Polynomial rest; /* in the nest's sizes */
} Facet;

typedef struct {
    Arena *arena;
    VECTOR(Facet) list;
    double magnitude; /* a bound on the sums that testing them takes */
} Facets;

/* Inclusive ends; a point has the same at both. */
typedef struct {
    const Expr *low[AXES], *high[AXES];
} Box;

/* Reads a set over the three axes. False unless it is convex, has no strides, and bounds the depth
 * by whole steps. Its terms are not yet converted to any type. */
bool facets_read(NestModel *model, __isl_take isl_set *set, Facets *facets);

/* Converts the terms, for arithmetic in the type. */
void facets_widen(Facets *facets, const Type *type);

typedef enum {
    FACETS_ALL,
    FACETS_ACROSS /* without the depth */,
    FACETS_COUPLED /* over two axes or more */
} FacetChoice;

/* Whether the chosen facets hold all over the box, or each holds somewhere in it; NULL is true. */
const Expr *facets_test(const Facets *facets, FacetChoice choice, const Box *box, bool everywhere);

/* Narrows [*from, *to) to the depths at which every facet on the depth holds all over the box's
 * rows and columns, or somewhere among them. */
void facets_narrow(const Facets *facets, const Box *box, bool everywhere, const Expr **from,
                   const Expr **to);

#endif
