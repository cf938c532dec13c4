/* Selecting a target's winner from the best variants of its search. */
#ifndef WHET_TUNE_SELECTION_H
#define WHET_TUNE_SELECTION_H

#include "tune/target.h"

/* Measures the target's best few again, interleaved with the original, and leaves a verified one
 * as its best; else none, and the reason in its result. It aims to take `seconds`. */
void selection_pick_winner(Tuner *tuner, TuneTarget *target, double seconds);

#endif
