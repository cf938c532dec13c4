/* What the planner needs to know of a nest to tell which strategies may suit it. */
#ifndef WHET_PLAN_TRAITS_H
#define WHET_PLAN_TRAITS_H

#include "rewrite/pass.h"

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
    TRAIT_OBSCURE = 1 << 14,   /* it is indirect or a single loop, or has no model */
    TRAIT_SHARED = 1 << 15,    /* it has no model only because of a directive */
    TRAIT_IMPROVED = 1 << 16,  /* the last move may pay by itself */
    TRAIT_TESTS = 1 << 17,     /* a loop holds a branch or a conditional expression */
    TRAIT_SHORT = 1 << 18,     /* an inner loop has a small, fixed number of iterations */
    TRAIT_CALLS = 1 << 19,     /* it calls a routine that is not the library's */
    TRAIT_COSTLY = 1 << 20,    /* it divides reals or calls the library */
    TRAIT_SECTIONS = 1 << 21,  /* its language has array statements */
    TRAIT_THREADS = 1 << 22,   /* the user asked for threads */
    TRAIT_PRODUCT = 1 << 23,   /* a statement combines arrays that different loops leave in place */
    TRAIT_IN_PLACE = 1 << 24,  /* a recurrence reads the neighbours of the element that it writes */
    TRAIT_SCRATCH = 1 << 25,   /* a short loop fills a small array, which all iterations share */
    TRAIT_MEMBERS = 1 << 26,   /* it uses a member of a record */
    TRAIT_RECORDS = 1 << 27,   /* some such record is an element of an array */
    TRAIT_STENCIL = 1 << 28,   /* some array, written or not, is read at neighbouring places */
    TRAIT_CROWDED = 1 << 29,   /* an innermost loop walks more rows than a cache set has ways */
    TRAIT_COPIES = 1 << 30,    /* it reads a constant that was copied from another file */
} Trait;

/* The trait that a strategy calls so: "few-carry". 0 if there is none. */
unsigned trait_named(const char *name);

typedef struct {
    unsigned has;     /* of Trait */
    int element_size; /* of what the deepest statements write */
    int sweep_loops;  /* how many outer loops repeat the sweep */
    int depth;
    int size;             /* in statements and the nodes of their expressions */
    Span core;            /* the innermost loop with most of the work, if one stands out */
    double clarity;       /* the share of its loops that lie in a model */
    StringList obstacles; /* the codes with which the model refuses the others */
} Traits;

/* A nest without a model has the traits of the nests in it. The list goes in the unit's arena. */
Traits traits_of(const PassContext *context, const Site *site);

/* Whether the statement is a loop with a small, fixed number of iterations, and holds no other. */
bool traits_is_short(const Stmt *stmt);

/* What most stands in the way of a nest that no strategy changes; in the unit's arena. */
const Refusal *traits_obstacle(Analysis *analysis, Unit *unit, int handle);

#endif
