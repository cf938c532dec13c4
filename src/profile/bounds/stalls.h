/* The cause of each sample of one process, from its machine code and its registers. */
#ifndef WHET_PROFILE_BOUNDS_STALLS_H
#define WHET_PROFILE_BOUNDS_STALLS_H

#include "profile/bounds/machine.h"
#include "profile/bounds/stall.h"
#include "profile/elf/frames.h"
#include "sampler_format.h"

/* One for each record. Samples at one address have the same. */
const Stall *stalls_find(Arena *arena, const Caches *caches, FrameFinder *finder,
                         const StackRecord *records, int count);

#endif
