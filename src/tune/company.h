/* Tuning each nest of a MATLAB program with the others already rewritten. */
#ifndef WHET_TUNE_COMPANY_H
#define WHET_TUNE_COMPANY_H

#include "tune/target.h"

/* Gives each target its `company`, if that makes the runs shorter and leaves the results alone. */
void company_choose(Tuner *tuner, const TuneTargets *targets);

#endif
