/* What the feedback job and its study share. Functions that return a string return a problem. */
#ifndef WHET_JOB_FDO_STEPS_H
#define WHET_JOB_FDO_STEPS_H

#include "job/fdo.h"

/* The build without a profile, and its results. */
typedef struct {
    const Build *build;
    Outcome outcome;
} Plain;

/* Opens the feedback, runs the plain build, collects, and learns from the exact profiles. */
const char *fdo_collect(Feedback *feedback, const FdoOptions *options, Diag *diag, Plain *plain,
                        CounterGroups *groups);

/* Runs a build, which must give the plain one's results. */
const char *fdo_check(Feedback *feedback, const Plain *plain, const Build *build);

typedef struct {
    const Build *build;
    Pairs pairs; /* the plain build's times, and its own */
    int rounds;
} Runner;

/* One round: runs the plain build and each of the others, starting with another one each time.
 * Once the pairs are full, rounds go over them again, and each time is the least of its runs. */
const char *fdo_race(Feedback *feedback, const Plain *plain, Runner *runners, int count);

double fdo_now(void);

#endif
