/* Running the recipe for one target's settings. */
#ifndef WHET_TUNE_CANDIDATE_H
#define WHET_TUNE_CANDIDATE_H

#include "tune/target.h"

/* The parameters that the run met and this target's search may change, copied to the job's arena.
 */
ParameterList candidate_parameters(const Tuner *tuner, const TuneTarget *target,
                                   const RecipeRun *run);

/* Makes what measuring the candidate needs, from its settings. Sets its digest, and `met` unless
 * that is NULL. Returns why the settings give no candidate, or NULL. */
const char *candidate_prepare(Tuner *tuner, TuneTarget *target, Candidate *candidate,
                              ParameterList *met);

/* Likewise for the target's original. */
void candidate_describe_original(Tuner *tuner, TuneTarget *target);

bool candidate_is_prepared(const Candidate *candidate);

#endif
