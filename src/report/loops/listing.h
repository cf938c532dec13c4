/* What whet knows about each loop of a file, and three ways to show it. */
#ifndef WHET_REPORT_LOOPS_LISTING_H
#define WHET_REPORT_LOOPS_LISTING_H

#include "model/dependence.h"
#include "report/loops/interpreted.h"

#include <jansson.h>

/* A pass, option or fact after which there are parallel loops where there was a serial one. */
typedef struct {
    const char *name;    /* "distribute", "--reassociate", "pure(f)" */
    int parallel, loops; /* of the outermost loops that then stand in its place */
} Remedy;

typedef VECTOR(Remedy) RemedyList;

typedef struct {
    const Refusal *refusal; /* NULL if the iterations may run concurrently */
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
    const InterpretedLoop *interpreted; /* for MATLAB; else NULL */
} LoopFacts;

typedef VECTOR(LoopFacts) Listing;

/* The loops to list; NULL and 0 leave nothing out. The unit does not change. */
typedef struct {
    const PassContext *context;
    Unit *unit;
    const Routine *routine;
    int line; /* the loop that starts on it, and those inside */
} ListingScope;

/* Hands over each outermost loop with those inside it, in source order, without the loops in a
 * guard's checks or fallback. A listing lasts only for its call, so memory does not grow with the
 * file. */
void listing_each_nest(const ListingScope *scope, void (*take)(const Listing *, void *),
                       void *data);

/* Each returns how many loops there are. */
int listing_write_text(const ListingScope *scope, GString *out);
int listing_write_graph(const ListingScope *scope, GString *out);
int listing_write_json(const ListingScope *scope, json_t *result);

#endif
