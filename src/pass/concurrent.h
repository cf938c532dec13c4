/* Running a loop's iterations at once, in vector lanes or on threads. */
#ifndef WHET_PASS_CONCURRENT_H
#define WHET_PASS_CONCURRENT_H

#include "pass/counted.h"

/* Proves the iterations independent but for reductions whose order cannot be seen, or may be by the
 * context's leave. `marked` is a copy of the loop with its mode set, to which this adds clauses.
 * The summary is the verb and the counter. */
Verdict concurrent_propose(const PassContext *context, const Counted *loop, Stmt *marked,
                           const char *verb);

#endif
