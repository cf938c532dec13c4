/* The loops of a register-tiled contraction. */
#ifndef WHET_SCHEDULE_MICROKERNEL_H
#define WHET_SCHEDULE_MICROKERNEL_H

#include "schedule/facets.h"

/* Coordinates are counters, except that the depth is negated where its loop counts down. */
typedef struct {
    NestModel *model;
    const Contraction *contraction;
    const Type *type;                    /* of coordinates */
    const Expr *first[AXES], *end[AXES]; /* the box around the instances; end is past the last */
    Facets instances;                    /* what else a point must meet to be an instance */
    Facets operands[2];       /* likewise, for a row's and a column's operands to exist */
    int64_t rows, columns;    /* of a register tile */
    int vectors;              /* that the columns fill */
    int lanes;                /* to ask the compiler for, or 0 */
    int64_t depth, width;     /* of a packed block; width is a multiple of columns */
    bool has_one_block[AXES]; /* the box is never larger than that */
    bool uses_threads;
} MicrokernelPlan;

const Stmt *microkernel_build(const MicrokernelPlan *plan);

#endif
