/* Whether a loop is parallel, and what would make it so. */
#ifndef WHET_REPORT_LOOPS_PARALLELISM_H
#define WHET_REPORT_LOOPS_PARALLELISM_H

#include "report/loops/listing.h"

/* Also finds the loop's dependences, unless `own` is NULL. */
Parallelism parallelism_of(const PassContext *context, const Site *loop, Dependences *own);

/* Finds remedies by trying and undoing them, so that none is advised that would not work. */
RemedyList parallelism_remedies(const PassContext *context, const Site *loop, const Refusal *why);

/* Why the pass, with its default arguments, would not fire on this very loop; NULL if it would. */
const Refusal *parallelism_ask_pass(const PassContext *context, const Site *loop, const char *name);

#endif
