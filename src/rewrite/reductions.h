/* The reductions of a loop whose iterations are to run concurrently. */
#ifndef WHET_REWRITE_REDUCTIONS_H
#define WHET_REWRITE_REDUCTIONS_H

#include "effects/reduction.h"
#include "model/dependence.h"
#include "rewrite/counted.h"

typedef struct {
    const Counted *loop;
    AccumulatorList accumulators;
    StmtList before, after;
    const Expr *is_doubtful; /* whether a result may depend on the order */
    StmtList restarts;
    SymbolList numbers; /* that must not start as NaN */
} Reductions;

Reductions reductions_find(const Counted *loop);

/* The loop with only the reads of each update, for asking about its other dependences. */
const Stmt *reductions_without_updates(Reductions *reductions);

/* Fills in the code before and after the loop that makes each result independent of the order, or
 * returns why there is none. */
const Refusal *reductions_keep_results(Reductions *reductions, const Independence *independence);

/* The loop's body with updates that a compiler can vectorize. Fills in `numbers`, and moves
 * signed sums to unsigned variables. */
const Stmt *reductions_body(Reductions *reductions);

#endif
