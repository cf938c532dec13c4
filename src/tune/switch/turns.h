/* Timing the variants in a switched build, in turn, on the program's own calls. */
#ifndef WHET_TUNE_SWITCH_TURNS_H
#define WHET_TUNE_SWITCH_TURNS_H

#include "tune/switch/switch.h"

/* A round gives each contender a fair part of its nest's calls: one run, if there are many. */
typedef struct {
    int least_rounds, most_rounds; /* with more than one, the originals are always timed too */
    double deadline;
} TurnsOrder;

/* Builds the contenders into one program and sets their measurements. At the deadline some may be
 * left without, but never the first of a target that has had no trial. A candidate that cannot be
 * measured in this way loses its variant, and is marked to run alone. */
void turns_measure(Tuner *tuner, const Contenders *contenders, const TurnsOrder *order);

#endif
