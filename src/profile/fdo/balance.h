/* The conserved flow that is nearest to a target flow. */
#ifndef WHET_PROFILE_FDO_BALANCE_H
#define WHET_PROFILE_FDO_BALANCE_H

#include "profile/fdo/flow.h"

/* Missing `count` by d costs about (d / spread)^2. */
typedef struct {
    int64_t count, least;
    double spread;
} ArcTarget;

/* Sets the counts, given a target for each arc. What leaves by the exit comes in by the entry. Only
 * arcs on a path from the one to the other may have a positive `least`. */
void balance_flow(Flow *flow, const ArcTarget *targets);

#endif
