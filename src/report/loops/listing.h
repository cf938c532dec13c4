/* What whet knows about each loop of a file, and three ways to show it. */
#ifndef WHET_REPORT_LOOPS_LISTING_H
#define WHET_REPORT_LOOPS_LISTING_H

#include "analysis/dependence.h"
#include "pass/pass.h"

#include <jansson.h>

/* A pass or an option after which there are parallel loops where there was a serial one. */
typedef struct {
    const char *name;    /* "distribute", "--reassociate" */
    int parallel, loops; /* of the outermost loops that then stand in its place */
} Remedy;

typedef VECTOR(Remedy) RemedyList;

typedef struct {
    const Refusal *refusal; /* NULL if the iterations may run at once */
    SymbolList privates;
    SymbolList reductions;
    Guard needs;
} Parallelism;

typedef struct {
    Site site;
    int depth; /* 1 for an outermost loop */
    Parallelism parallelism;
    const Refusal *no_vectors, *no_tiles; /* NULL where the pass would fire */
    Dependences dependences; /* those that it carries, and those within one of its iterations that
                                no inner loop holds. Directions start at this loop */
    RemedyList remedies;
} LoopFacts;

typedef VECTOR(LoopFacts) Listing;

/* NULL and 0 leave nothing out. */
typedef struct {
    const Routine *routine;
    int line; /* the loop that starts on it, and those inside */
} ListingFilter;

/* Every loop in source order, without those in a guard's checks or fallback. The unit does not
 * change, and its arena holds the result. */
Listing listing_of_unit(const PassContext *context, Unit *unit, ListingFilter filter);

void listing_write_text(const Listing *listing, GString *out);
void listing_write_graph(const Listing *listing, GString *out);
json_t *listing_json(const Listing *listing);

#endif
