/* The predicted chain of each assignment in a file. */
#ifndef WHET_MATLAB_ENGINE_EXPLAIN_H
#define WHET_MATLAB_ENGINE_EXPLAIN_H

#include "matlab/engine/chain.h"

typedef enum { WORK_COPY, WORK_COMPUTE } Work;
typedef VECTOR(Work) Works;
typedef VECTOR(double) Sizes;

typedef struct {
    Routine *routine;
    const Stmt *stmt;
    const Expr *value;
    Steps tree; /* before any block merges */
    Chain chain;
    bool is_measured;
    Sizes step_bytes;      /* of each step's result */
    double measured_bytes; /* of the new arrays that the engine filled */
    Works regions;         /* what the event profile showed meanwhile */
} Explained;

typedef VECTOR(Explained) Explanation;

/* The assignments that take at least one step, in the order of the text. */
Explanation explain_unit(const EngineModel *model, Unit *unit);

double explain_predicted_bytes(const Explained *explained);

/* Whether the regions come in the chain's order. A step on a small array may leave no region. */
bool explain_order_holds(const Explained *explained);

/* Whether all that was measured is what the chain predicts. */
bool explain_holds(const Explained *explained);

#endif
