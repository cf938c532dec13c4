/* Simulated sampling, and how far a profile is from the exact one. */
#ifndef WHET_PROFILE_FDO_ACCURACY_H
#define WHET_PROFILE_FDO_ACCURACY_H

#include "profile/fdo/rectify.h"

typedef struct {
    FlowErrors errors;
    double overlap;            /* of the arcs' shares of the whole, from 0 to 1 */
    double unweighted_overlap; /* of a branch's probabilities, on average over those that ran */
} Accuracy;

/* Keeps each increment of each counter with the chance `rate`, and scales the counts back up. */
void accuracy_subsample(const Flows *flows, double rate, uint32_t seed);

/* Both have the same routines. */
Accuracy accuracy_of(const Flows *flows, const Flows *exact);

#endif
