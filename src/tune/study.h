/* What a subject's trials are filed under in the store. */
#ifndef WHET_TUNE_STUDY_H
#define WHET_TUNE_STUDY_H

#include "tune/store.h"
#include "tune/subject.h"

Study study_of(const Tuner *tuner, const Subject *subject);

#endif
