/* The limits on isl's work. */
#ifndef WHET_ANALYSIS_BUDGET_H
#define WHET_ANALYSIS_BUDGET_H

#include "analysis/analysis.h"
#include "analysis/isl.h"

/* The context, with no error and a new budget of operations and of processor time. Once either is
 * spent, every operation fails until the next start. */
isl_ctx *budget_start(Analysis *analysis);

#endif
