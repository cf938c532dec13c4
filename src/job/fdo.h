/* Feedback-directed optimization: collect, rectify, rebuild, check and time. Functions that return
 * a string return a problem, or NULL. */
#ifndef WHET_JOB_FDO_H
#define WHET_JOB_FDO_H

#include "profile/fdo/accuracy.h"
#include "profile/fdo/feedback.h"
#include "tune/statistics.h"

enum { FDO_KEPT_ROUNDS = 30 }; /* the pairs of runs that a speedup is taken from */

typedef struct {
    Collection collection;
    Repairs repairs;
    StringList exact;   /* folders of exact profiles to learn from */
    double budget;      /* seconds of timing */
    bool has_baselines; /* also build and time the raw and the instrumented way */
    const char *folder; /* for the profile */
    unsigned seed;      /* of a study, the first */
    int seeds;
} FdoOptions;

/* What part of the instrumented profile's gain in log time, with a 95% interval. */
typedef struct {
    double value, low, high;
} Share;

/* Each is against the plain build, and has no runs if it was not timed. */
typedef struct {
    Speedup raw, instrumented;
    Speedup collecting, instrumenting; /* the builds that are trained */
    Share raw_share, share;
    bool has_shares; /* the instrumented gain is significant */
} Baselines;

typedef struct {
    const char *compiler; /* "gcc" or "clang" */
    Collection collection;
    int samples; /* of the timer */
    int routines, groups;
    FlowErrors found;
    Repairs repairs;
    Speedup speedup; /* no runs if it was not timed */
    Baselines baselines;
    bool is_kept;
    const char *folder;
    StringList flags;
    const char *command; /* builds a program that was given as files; else NULL */
    StringList checks, notes;
} FdoResult;

/* The feedback has its arena, project, base and environment. */
const char *fdo_run(Feedback *feedback, const FdoOptions *options, Diag *diag, FdoResult *result);

/* Stores the profile for the user, and sets the flags that use it. If a file is in its way, it goes
 * into a new folder instead. */
const char *fdo_save(Feedback *feedback, Diag *diag, const char **folder, StringList *flags);

/* Rectifies the .gcda files below `from`, each with its .gcno beside it. */
const char *fdo_rectify_files(Arena *arena, const char *from, const FdoOptions *options,
                              FdoResult *result);

/* One subsampled profile, raw or rectified. */
typedef struct {
    Accuracy accuracy;
    Speedup speedup;
} StudyPoint;

/* Means over the seeds. */
typedef struct {
    double zero_count, inconsistent, misranked, overlap, unweighted_overlap;
    Speedup speedup;
    VECTOR(StudyPoint) seeds;
} StudySide;

typedef struct {
    double rate;
    StudySide raw, rectified;
} StudyRate;

enum { STUDY_RATES = 5 };

typedef struct {
    int routines, arcs;
    double counted;
    unsigned seed;
    StudyRate rates[STUDY_RATES];
    Speedup exact;
    int timed;                                  /* points */
    double correlation, unweighted_correlation; /* of overlap with speedup; NAN if there is none */
} FdoStudy;

const char *fdo_study(Feedback *feedback, const FdoOptions *options, Diag *diag, FdoStudy *study);

#endif
