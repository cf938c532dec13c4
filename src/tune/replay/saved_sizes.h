/* The integers that a nest met in its heaviest saved call. */
#ifndef WHET_TUNE_REPLAY_SAVED_SIZES_H
#define WHET_TUNE_REPLAY_SAVED_SIZES_H

#include "model/estimate/sizes.h"
#include "tune/target.h"

/* The target must have slots. */
Sizes saved_sizes(const TuneTarget *target);

#endif
