/* Choosing for each target between replays and trials in the program. */
#ifndef WHET_TUNE_METHOD_H
#define WHET_TUNE_METHOD_H

#include "tune/target.h"

/* Runs the original, and sets each target's time and calls, and its samples or `not_replayed`. */
void method_choose(Tuner *tuner, const TuneTargets *targets);

#endif
