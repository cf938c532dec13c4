/* What the planner's defaults take from this machine. */
#ifndef WHET_PLAN_MACHINE_H
#define WHET_PLAN_MACHINE_H

#include <stdint.h>

typedef struct {
    int64_t first_cache, second_cache; /* bytes of data cache a core */
} Caches;

/* Where the system does not say, the sizes of a typical processor. */
Caches machine_caches(void);

#endif
