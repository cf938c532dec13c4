/* The predicted chain of each assignment in a file. */
#ifndef WHET_ENGINE_EXPLAIN_H
#define WHET_ENGINE_EXPLAIN_H

#include "engine/chain.h"

typedef struct {
    Routine *routine;
    const Stmt *stmt;
    const Expr *value;
    Steps tree; /* before any block merges */
    Chain chain;
    bool is_measured;
    double predicted_bytes, measured_bytes; /* of the new arrays that it fills */
} Explained;

typedef VECTOR(Explained) Explanation;

/* The assignments that take at least one step, in the order of the text. */
Explanation explain_unit(const EngineModel *model, Unit *unit);

/* Whether what was measured is what the chain predicts. */
bool explain_holds(const Explained *explained);

#endif
