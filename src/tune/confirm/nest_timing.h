/* Each winner's own speedup, measured inside the whole program. */
#ifndef WHET_TUNE_CONFIRM_NEST_TIMING_H
#define WHET_TUNE_CONFIRM_NEST_TIMING_H

#include "tune/confirm/assembly.h"
#include "tune/confirm/race.h"

/* Whether the selection has timed its winner in the program, behind a switch. */
bool nest_timing_is_known(const Tuner *tuner, const TuneTarget *target);

/* Whether it can be timed in the program, and has yet to be. */
bool nest_timing_is_possible(const Tuner *tuner, const TuneTarget *target);

/* Times each winner inside the program. No pairs means that this could not be done. */
Race nest_timing_run(Tuner *tuner, const Assembly *assembly);

/* A nest's speedup from what it saves in plain runs, `gain`, and its time in the profile. That time
 * is rough, so the timer's figure stays as a ceiling. */
void nest_timing_correct(const Tuner *tuner, TuneTarget *target, const Speedup *gain);

/* Drops the nests that did not win, alone or pooled. A lone winner is left to the plain builds
 * unless it lost. */
void nest_timing_judge(Tuner *tuner, const Assembly *assembly, const Race *races);

/* Compares the nests' figures with the whole program's, which is the one to trust. */
void nest_timing_check(const Tuner *tuner, const TuneTargets *winners, TuneResult *result);

#endif
