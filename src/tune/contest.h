/* Spending the budget across subjects, and picking each one's winner. */
#ifndef WHET_TUNE_CONTEST_H
#define WHET_TUNE_CONTEST_H

#include "tune/subject.h"

/* Gives each subject one trial, and then goes on until the deadline, or until nothing is left. */
void contest_search(Tuner *tuner, const SubjectList *subjects, double deadline);

/* Measures the subject's best few again, interleaved with the original, and leaves a verified one
 * as its best; else none, and the reason in its result. It aims to take `seconds`. */
void contest_final(Tuner *tuner, Subject *subject, double seconds);

#endif
