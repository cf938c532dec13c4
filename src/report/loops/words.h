/* The words for a listing's parts, which the text, the JSON and the graph share. Results are in the
 * arena of the loop's unit. */
#ifndef WHET_REPORT_LOOPS_WORDS_H
#define WHET_REPORT_LOOPS_WORDS_H

#include "report/loops/listing.h"

/* NULL for a loop that has none. */
const char *words_counter(const LoopFacts *loop);

/* "flow", "anti" or "output" */
const char *words_kind(const Dependence *dependence);

/* "<" where the sink's iteration is later, "=", ">", a pair of them, or "*" for any. */
const char *words_direction(Direction direction);

/* "direction (<, =), distance (1, 0)", without the distance if no part of it is constant. */
const char *words_vectors(const LoopFacts *loop, const Dependence *dependence);

/* One end of a dependence; `access` may be NULL. */
const char *words_access(const LoopFacts *loop, const Dependence *dependence, const Expr *access);
int words_access_line(const Stmt *stmt, const Expr *access);

/* What must hold when the loop runs for the listing to be true: "a and b do not overlap". */
StringList words_conditions(const LoopFacts *loop);

const char *words_remedy(const LoopFacts *loop, const Remedy *remedy);

#endif
