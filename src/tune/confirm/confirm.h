/* Building the winners into the whole program, and keeping those that are the same and faster. */
#ifndef WHET_TUNE_CONFIRM_CONFIRM_H
#define WHET_TUNE_CONFIRM_CONFIRM_H

#include "tune/target.h"

/* Takes each target's best. Fills in what is kept, in the result and in the targets' results.
 * Returns false, with nothing kept, if it was interrupted. */
bool confirm_winners(Tuner *tuner, const TuneTargets *targets, TuneResult *result);

#endif
