/* A routine's flow graph, with how often each arc was taken and how well that is known. */
#ifndef WHET_PROFILE_FDO_FLOW_H
#define WHET_PROFILE_FDO_FLOW_H

#include "base/arena.h"

#include <stdint.h>

enum { FLOW_ENTRY, FLOW_EXIT };

/* gcc optimizes for speed the blocks that run at least the largest counter over this. */
enum { FLOW_HOT_FRACTION = 10000 };

typedef struct {
    int from, to;
    bool is_counted; /* measured; the others follow from those that are */
    bool is_fake;    /* leaves by a call that does not return; negative if one returns twice */
    int64_t count;
    double variance; /* 0 if the count is exact; infinite if nothing determines it */
    double usual;    /* its count in exact profiles of other runs, if there are any */
} FlowArc;

typedef struct {
    int blocks;
    VECTOR(FlowArc) arcs;
    double unit; /* how many executions one sample stands for */
} Flow;

typedef VECTOR(Flow *) Flows;

/* The arcs at block b are arcs[first[b]] up to arcs[first[b + 1]]. */
typedef struct {
    int *first, *arcs;
} FlowLinks;

FlowLinks flow_arcs_out(Arena *arena, const Flow *flow);
FlowLinks flow_arcs_in(Arena *arena, const Flow *flow);

Flow flow_copy(Arena *arena, const Flow *flow);

/* How counters were sampled. */
typedef struct {
    double unit;         /* 1 over the rate; 1 or less is exact */
    double error;        /* a share of each count that more samples would not settle */
    int64_t exact_below; /* smaller counts were not sampled */
} Sampling;

/* Gives the counted arcs their variances, and derives the others. */
void flow_set_sampling(Flow *flow, const Sampling *sampling);

/* Computes the arcs that are not counted, with their variances. Noise can make them negative. */
void flow_derive(Flow *flow);

/* The count, but 0 in place of one that is impossible. */
int64_t flow_arc_count(const FlowArc *arc);

/* The blocks that are entered more or less often than they are left. */
int flow_unbalanced(const Flow *flow);

/* The threshold count at which a block is hot. */
double flows_hot_count(const Flows *flows);

#endif
