/* Readying a target for its first trial. */
#ifndef WHET_TUNE_OPENING_H
#define WHET_TUNE_OPENING_H

#include "tune/target.h"

/* Settles how the target's variants are measured, measures its original, and recalls its stored
 * trials. One that cannot be tuned is decided, with the reason in its result. */
void opening_run(Tuner *tuner, TuneTarget *target);

/* The same for those targets for which that takes no build and no run. */
void opening_run_free(Tuner *tuner, const TuneTargets *targets);

#endif
