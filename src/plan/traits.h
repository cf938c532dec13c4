/* What the planner needs to know of a nest to tell which strategies may suit it. */
#ifndef WHET_PLAN_TRAITS_H
#define WHET_PLAN_TRAITS_H

#include "model/analysis.h"

/* The first few describe the statements that lie deepest, where the time goes. */
typedef enum {
    TRAIT_CHAINED = 1 << 0,    /* the innermost loop carries a recurrence */
    TRAIT_STRIDED = 1 << 1,    /* it accesses some array with a long stride */
    TRAIT_INDIRECT = 1 << 2,   /* some subscript depends on the data */
    TRAIT_BRANCHY = 1 << 3,    /* some store depends on the data */
    TRAIT_SWEEPS = 1 << 4,     /* the outermost loop goes over the same arrays repeatedly */
    TRAIT_NEIGHBOURS = 1 << 5, /* an array that the nest writes is read at other places too */
    TRAIT_MODELLED = 1 << 6,   /* the affine model describes the nest */
    TRAIT_NESTED = 1 << 7,     /* two loops deep or more */
    TRAIT_DEEP = 1 << 8,       /* three or more */
    TRAIT_SEVERAL = 1 << 9,    /* two loops are adjacent */
    TRAIT_CARRIES = 1 << 10,   /* the iterations of some innermost loop may depend on each other */
    TRAIT_FEW_CARRY = 1 << 11, /* those of a deepest one do, but only through a few of them */
    TRAIT_OPEN = 1 << 12,      /* no strategy that leaves little to gain has been found yet */
    TRAIT_JAMMABLE = 1 << 13,  /* unroll-and-jam would share loads or overlap recurrences */
} Trait;

typedef struct {
    unsigned has;     /* of Trait */
    int element_size; /* of what the deepest statements write */
    int sweep_loops;  /* how many outer loops repeat the sweep */
    int depth;
} Traits;

Traits traits_of(Analysis *analysis, const Site *site);

/* What most stands in the way of a nest that no strategy changes; in the unit's arena. */
const Refusal *traits_obstacle(Analysis *analysis, Unit *unit, int handle);

#endif
