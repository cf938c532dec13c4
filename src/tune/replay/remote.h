/* Replaying candidates on the nodes of a cluster. */
#ifndef WHET_TUNE_REPLAY_REMOTE_H
#define WHET_TUNE_REPLAY_REMOTE_H

#include "tune/target.h"

enum { REMOTE_BATCH = 24 };

/* Gives each candidate its measurement. One that was not tried has a cost of 0. `limit` is
 * replay_measure's and `deadline` SlurmOrder's. Returns a problem, also if trials were lost. */
const char *remote_measure(Tuner *tuner, const TuneTarget *target, const CandidateList *candidates,
                           double limit, double deadline, Measurement *measurements);

#endif
