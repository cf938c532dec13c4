/* What is to be expected of a routine before any sample is seen. */
#ifndef WHET_PROFILE_FDO_PRIOR_H
#define WHET_PROFILE_FDO_PRIOR_H

#include "profile/fdo/flow.h"

typedef struct {
    FlowLinks out;
    VECTOR(int)
    order;         /* the blocks that can be reached, each before its successors but for loops */
    bool *is_live; /* by arc: on a path from entry to exit that no exact 0 cuts */
    double *share; /* by arc: of what leaves its block; 0 unless it is live */
} Prior;

/* Shares come from the arcs' usual counts, or else from the shape of the graph: loops go on, and
 * calls that cannot return are avoided. */
Prior prior_of(Arena *arena, const Flow *flow);

#endif
