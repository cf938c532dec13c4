/* How long one call of a routine would take on a model of a machine, if every loop whose iterations
 * are independent ran in vector lanes or on processors wherever that is quicker. */
#ifndef WHET_MODEL_ESTIMATE_ESTIMATE_H
#define WHET_MODEL_ESTIMATE_ESTIMATE_H

#include "model/estimate/machines.h"
#include "model/estimate/sizes.h"
#include "model/model.h"

/* In cycles. */
typedef struct {
    double serial;                     /* on one processor, without vectors */
    double single;                     /* on one processor */
    double parallel[MODEL_MAX_COUNTS]; /* at each of the machine's counts of processors */
} Estimate;

/* One estimate for each machine, in the unit's arena. Pass the same sizes for a routine and for its
 * rewritten versions, the routine first. */
const Estimate *estimate_routine(Analysis *analysis, const Site *routine,
                                 const MachineModels *machines, Sizes *sizes);

/* Of one run. Operations are arithmetic, comparisons and calls, without subscripts and loop tests.
 */
typedef struct {
    double operations, accesses;
} Counts;

Counts estimate_counts(const Site *site, Sizes *sizes);

#endif
