/* Running a strip of a loop's iterations together, one in each vector lane.
 *
 *     for (i = 0; i < n; i++) {          for each strip of iterations {
 *         s = 0;                             for each lane: s[lane] = 0;
 *         for (j = 0; j < m; j++)            for (j = 0; j < m; j++)
 *             s += a[j][i];                      for each lane: s[lane] += a[j][first + lane];
 *         b[i] = exp(s);                     for each lane: b[first + lane] = exp(s[lane]);
 *     }                                  }
 *
 * Each iteration does its own operations in their old order. Statements between which the loop
 * carries a dependence keep their order too: they share one scalar loop over the lanes, or the
 * source's loop ends before the sink's starts. */
#ifndef WHET_REWRITE_LANES_LANES_H
#define WHET_REWRITE_LANES_LANES_H

#include "rewrite/pass.h"

/* How to run a branch that the lanes may take differently. In the order of LANES_BRANCHES. */
typedef enum {
    BRANCHES_MASKED,    /* in vectors, with the other lanes idle */
    BRANCHES_COHERENT,  /* in vectors if all lanes take it, else one lane at a time */
    BRANCHES_SURVIVORS, /* one lane at a time, from a list of those that take it */
} LaneBranches;

/* The parameters that follow a pass's own first one, which is the width. */
#define LANES_BRANCHES                                                                             \
    {"branches",                                                                                   \
     ARGUMENT_CHOICE,                                                                              \
     "masked",                                                                                     \
     0,                                                                                            \
     0,                                                                                            \
     "masked|coherent|survivors",                                                                  \
     "run a branch under a mask; in vectors only if all lanes take it; or on a list of the lanes " \
     "that take it"}
#define LANES_WIDE                                                                                 \
    {"wide",                                                                                       \
     ARGUMENT_SWITCH,                                                                              \
     "false",                                                                                      \
     0,                                                                                            \
     0,                                                                                            \
     NULL,                                                                                         \
     "ask for 64-byte vectors, where the machine has them"}

typedef struct {
    int width; /* iterations in a strip */
    LaneBranches branches;
    bool is_wide;
    int streams; /* the most rows of memory that one loop over the lanes is to walk; 0 for any */
    bool uses_threads; /* for the strips */
    /* How deeply loops must nest, once the short ones are unrolled. With 1 there must be no inner
     * loop, and the last strip is a short one. Otherwise the old loop runs the remainder. */
    int height;
} LaneOptions;

Verdict lanes_propose(const PassContext *context, const Site *site, LaneOptions options);

#endif
