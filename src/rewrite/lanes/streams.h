/* The rows of memory that a loop walks at once. Rows that start at like addresses compete for the
 * few ways of a cache set, and a prefetcher follows only so many. */
#ifndef WHET_REWRITE_LANES_STREAMS_H
#define WHET_REWRITE_LANES_STREAMS_H

#include "rewrite/lanes/body.h"

/* How many the statements walk in a loop over the counter. Near neighbours count as one. */
int streams_count(const Unit *unit, const Symbol *counter, const StmtList *items);

/* Gives parts of the body's expressions statements of their own, so that none walks more than
 * `most`, where that can be done. A part is a subtree that is always evaluated, so the operations
 * and their order stay as they were. */
void streams_cut(LoopBody *body, int most);

#endif
