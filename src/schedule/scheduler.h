/* Orders that isl's scheduler finds: it fuses, distributes, skews and permutes. */
#ifndef WHET_SCHEDULE_SCHEDULER_H
#define WHET_SCHEDULE_SCHEDULER_H

#include "schedule/order.h"

/* Consecutive rows of a placement that may be permuted and tiled freely. */
typedef struct {
    int first, count;
} Band;

typedef struct {
    Order order; /* a placement a statement */
    Band *bands; /* for each, the outermost band of two or more rows; count is 0 if none */
} Scheduled;

typedef enum { FUSE_LEAST, FUSE_MOST, FUSE_PARALLEL } Fusion;

/* The result means nothing if the model then refuses. */
Scheduled scheduler_run(NestModel *model, Fusion fusion);

/* The source's order, with as many of the loops around every statement as form a band. */
Scheduled scheduler_keep(NestModel *model);

/* NULL if the order respects every dependence, and none runs backward in a band. */
const Refusal *scheduler_check(const Scheduled *scheduled);

/* Whether two placements are in the same band. */
bool scheduler_shares_band(const Scheduled *scheduled, int a, int b);

/* Which of a band's rows, from 0, is the cheapest innermost one for the statements in it. */
int scheduler_best_inner(const Scheduled *scheduled, int placement);

/* Moves a row of a band to its end. */
void scheduler_sink_row(Placement *placement, Band band, int member);

#endif
