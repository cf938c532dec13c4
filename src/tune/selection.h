/* Selecting a subject's winner from the best variants of its search. */
#ifndef WHET_TUNE_SELECTION_H
#define WHET_TUNE_SELECTION_H

#include "tune/subject.h"

/* Measures the subject's best few again, interleaved with the original, and leaves a verified one
 * as its best; else none, and the reason in its result. It aims to take `seconds`. */
void selection_pick_winner(Tuner *tuner, Subject *subject, double seconds);

#endif
