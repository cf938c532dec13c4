/* Running a loop's iterations at once, in vector lanes or on threads. */
#ifndef WHET_REWRITE_CONCURRENT_H
#define WHET_REWRITE_CONCURRENT_H

#include "rewrite/counted.h"

/* Why the loop cannot start threads, or NULL: one around or inside it may run in parallel. */
const Refusal *concurrent_nesting_obstacle(const Counted *loop);

/* Why each iteration cannot have a counter of its own, or NULL. */
const Refusal *concurrent_counter_obstacle(const Counted *loop);

/* Proves the iterations independent but for reductions whose order cannot be seen, or may change
 * under --reassociate. `marked` is a copy of the loop with its mode set, to which this adds
 * clauses. The summary is the verb and the counter. */
Verdict concurrent_propose(const PassContext *context, const Counted *loop, Stmt *marked,
                           const char *verb);

#endif
