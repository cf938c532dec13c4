/* The life of one trial: settings become a candidate, which is built, measured and judged. */
#ifndef WHET_TUNE_TRIAL_H
#define WHET_TUNE_TRIAL_H

#include "tune/target.h"

/* Takes over what the store knows: an unfinished search, and the winners of related ones. */
void trial_recall(Tuner *tuner, TuneTarget *target);

/* Proposes, builds, measures and records as many candidates as can be built at once. It starts no
 * new one after the deadline. Marks the target when its search has nothing left. */
void trial_run_batch(Tuner *tuner, TuneTarget *target, double deadline);

/* The same for targets that have a switch, all in one build. */
void trial_run_switched(Tuner *tuner, const TuneTargets *targets, double deadline);

/* Measures any candidate of a target without a switch again, its original too, as the search did.
 */
Measurement trial_measure(Tuner *tuner, TuneTarget *target, Candidate *candidate, double limit);

/* Proves a replayed candidate against the original on the saved calls, in full. One that fails is
 * recorded as such and is excluded. */
bool trial_verify(Tuner *tuner, TuneTarget *target, Candidate *candidate);

/* Excludes a candidate from the selection. */
void trial_fail(TuneTarget *target, Candidate *candidate, TrialEnd end, const char *detail);

/* The likely cause of a difference. */
const char *trial_blame(const Tuner *tuner, const TuneTarget *target, bool is_unproven);

/* Tells the user that a rewrite changed results. `evidence` says where or how. */
void trial_report_difference(const Tuner *tuner, const TuneTarget *target, bool is_unproven,
                             const char *evidence);

#endif
