/* A folder that shows, without whet, how a variant differs from the original. */
#ifndef WHET_TUNE_REPLAY_REPRODUCER_H
#define WHET_TUNE_REPLAY_REPRODUCER_H

#include "tune/target.h"

/* Saves what shows a difference in the output folder. Returns the folder, or a problem. */
const char *reproducer_save(Tuner *tuner, const TuneTarget *target, const Candidate *candidate,
                            int form);

#endif
