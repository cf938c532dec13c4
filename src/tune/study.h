/* What a target's trials are filed under in the store. */
#ifndef WHET_TUNE_STUDY_H
#define WHET_TUNE_STUDY_H

#include "tune/store.h"
#include "tune/target.h"

Study study_of(const Tuner *tuner, const TuneTarget *target);

#endif
