/* How much memory some instructions range over, from a few of the addresses that they touched. */
#ifndef WHET_PROFILE_BOUNDS_FOOTPRINT_H
#define WHET_PROFILE_BOUNDS_FOOTPRINT_H

#include "base/arena.h"
#include "profile/bounds/machine.h"
#include "profile/bounds/stall.h"

#include <stdint.h>

typedef VECTOR(uint64_t) Addresses;

typedef struct {
    uint64_t first, last;
} Extent;

typedef VECTOR(Extent) Extents;

/* Appends an extent for each cluster of the addresses, which it sorts. Returns their total size, or
 * -1 if there are too few to tell. */
double footprint_add(Arena *arena, Addresses *addresses, Extents *extents);

/* The size of the union. Sorts the extents. */
double footprint_bytes(Extents *extents);

/* The first of the caches that holds so much. */
MemoryLevel footprint_level(const Caches *caches, double bytes);

#endif
