/* Dividing the time budget of the search among the subjects. */
#ifndef WHET_TUNE_BUDGET_H
#define WHET_TUNE_BUDGET_H

#include "tune/subject.h"

/* Gives each subject one trial, and then goes on until the deadline, or until nothing is left. */
void budget_spend(Tuner *tuner, const SubjectList *subjects, double deadline);

#endif
