/* Selecting a target's winner from the best variants of its search. */
#ifndef WHET_TUNE_SELECTION_H
#define WHET_TUNE_SELECTION_H

#include "tune/target.h"

/* Measures the best few of all targets that have a switch again, in one build. It comes before
 * selection_pick_winner, which then only chooses among them. */
void selection_race_switched(Tuner *tuner, const TuneTargets *targets, double seconds);

/* Measures the target's best few again, interleaved with the original, and leaves a verified one
 * as its best; else none, and the reason in its result. It aims to take `seconds`. */
void selection_pick_winner(Tuner *tuner, TuneTarget *target, double seconds);

#endif
