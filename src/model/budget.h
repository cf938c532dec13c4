/* The limits on isl's work. */
#ifndef WHET_MODEL_BUDGET_H
#define WHET_MODEL_BUDGET_H

#include "model/analysis.h"
#include "model/isl.h"

/* The context, with no error and a new budget of operations and of processor time. Once either is
 * spent, every operation fails until the next start. */
isl_ctx *budget_start(Analysis *analysis);

/* Lowers the processor time of the starts to come; INFINITY sets it back. */
void budget_limit(Analysis *analysis, double seconds);

#endif
