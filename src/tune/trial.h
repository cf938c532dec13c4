/* The life of one trial: settings become a candidate, which is built, measured and judged. */
#ifndef WHET_TUNE_TRIAL_H
#define WHET_TUNE_TRIAL_H

#include "tune/subject.h"

/* Takes over what the store knows: an unfinished search, and the winners of related ones. */
void trial_recall(Tuner *tuner, Subject *subject);

/* Proposes, builds, measures and records as many candidates as can be built at once. It starts no
 * new one after the deadline. Marks the subject when its search has nothing left. */
void trial_run_batch(Tuner *tuner, Subject *subject, double deadline);

/* Measures any candidate of the subject again, its original too, as the search did. */
Measurement trial_measure(Tuner *tuner, Subject *subject, Candidate *candidate, double limit);

/* Proves a replayed candidate against the original on the saved calls, in full. One that fails is
 * recorded as such and leaves the running. */
bool trial_verify(Tuner *tuner, Subject *subject, Candidate *candidate);

/* Takes a candidate out of the running. */
void trial_fail(Subject *subject, Candidate *candidate, TrialEnd end, const char *detail);

/* The likely cause of a difference. */
const char *trial_blame(const Tuner *tuner, const Subject *subject, bool is_unproven);

/* Tells the user that a rewrite changed results. `evidence` says where or how. */
void trial_report_difference(const Tuner *tuner, const Subject *subject, bool is_unproven,
                             const char *evidence);

#endif
