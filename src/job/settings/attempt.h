/* Building the patched program with a set of settings, and checking that it is the same. */
#ifndef WHET_JOB_SETTINGS_ATTEMPT_H
#define WHET_JOB_SETTINGS_ATTEMPT_H

#include "job/settings/candidates.h"
#include "job/settings/code.h"
#include "job/settings/search.h"
#include "profile/fdo/feedback.h"
#include "project/stream.h"

typedef struct {
    SettingSet set;
    StringList unfusing; /* flags without which the set would fuse operations */
    StringList flags;    /* all that the build has, but for a profile's */
    Feedback *feedback;  /* with SETTING_FEEDBACK */
    Entrant entrant;
    Code code;
    const char *failure; /* why it cannot be offered; else NULL */
    bool moves_digits;   /* perhaps only by fusing other operations: see attempt_verify */
    double ratio;        /* for the search: its speed over the patch alone */
} Attempt;

/* What all attempts share. */
typedef struct {
    Job *job;
    const Patched *patched;
    Candidates candidates;
    Attempt plain;      /* with no settings */
    bool fuses_anyway;  /* the compiler has been seen to ignore FLAGS_NO_CONTRACTION */
    Feedback *feedback; /* the last profile */
    SettingSet profiled;
} Workshop;

Workshop workshop_open(Job *job, const Patched *patched);

/* Takes the build of `near` if only the environment differs. */
Attempt attempt_make(Workshop *workshop, SettingSet set, const Attempt *near);

/* Checks an attempt that moves digits as a rewrite would be: both programs are built without
 * contraction, and must then agree. Returns the difference, or raises `moved`. */
const char *attempt_verify(Workshop *workshop, const Attempt *attempt, Deviation *moved);

/* The same on another workload, where it must not be slower either. */
const char *attempt_try_workload(Workshop *workshop, const Attempt *attempt, Project *other,
                                 double deadline, Deviation *moved);

#endif
