/* What one iteration of a loop of machine code takes on a typical out-of-order processor, by each
 * of the things that could limit it. */
#ifndef WHET_PROFILE_BOUNDS_CYCLES_H
#define WHET_PROFILE_BOUNDS_CYCLES_H

#include "profile/bounds/stall.h"
#include "profile/events/code/instruction.h"

typedef struct {
    double issue;        /* of all instructions */
    double chain;        /* the longest loop-carried dependence chain, with all data in L1 */
    double missed_chain; /* the same, with each load at its level */
    double traffic;      /* moving the cache lines */
    double division;     /* in the one divider */
} Cycles;

/* Whether the instruction's address holds its meaning all through the loop, since its registers are
 * only stepped. */
bool cycles_address_is_steady(const Instruction *body, int count, int index);

/* Sets whether each instruction's access moves by more than a cache line, or unpredictably. */
void cycles_find_scattered(const Instruction *body, int count, bool *is_scattered);

/* `levels` says where each instruction's data lies. Both arms of a branch count. */
Cycles cycles_estimate(const Instruction *body, int count, const MemoryLevel *levels,
                       const bool *is_scattered);

#endif
