/* This machine's caches. */
#ifndef WHET_PROFILE_BOUNDS_MACHINE_H
#define WHET_PROFILE_BOUNDS_MACHINE_H

#include <stdint.h>

typedef struct {
    int64_t first_cache, second_cache; /* bytes of data cache a core */
    int64_t third_cache;               /* of the one that a core shares with others */
} Caches;

/* Where the system does not say, the sizes of a typical processor. */
Caches machine_caches(void);

#endif
