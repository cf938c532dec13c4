/* Collecting a profile of the user's program, and handing it to its compiler. Functions that return
 * a string return a problem, or NULL. */
#ifndef WHET_PROFILE_FDO_FEEDBACK_H
#define WHET_PROFILE_FDO_FEEDBACK_H

#include "base/ledger.h"
#include "profile/fdo/gcov.h"
#include "profile/fdo/machine.h"
#include "profile/fdo/rectify.h"

typedef enum {
    COLLECT_USUAL, /* the compiler's best */
    COLLECT_BURSTY,
    COLLECT_UNIFORM,
    COLLECT_TIMER,
    COLLECT_EXACT,
} Collector;

/* By Collector; ends with NULL. */
extern const char *const collector_names[];

typedef struct {
    const char *text; /* other arguments, or another command; NULL for the program's own */
    int weight;
} Training;

typedef struct {
    Collector collector;
    double rate;       /* of counters */
    int64_t warm;      /* a counter is exact up to here */
    int frequency;     /* of the timer */
    const char *event; /* in place of the timer; may be NULL */
    bool is_partial;   /* code that the trainings miss may matter, and stays optimized for speed */
    VECTOR(Training) trainings;
} Collection;

typedef struct Feedback Feedback;

/* What differs between the compilers. */
typedef struct {
    const char *name;
    Collector usual;

    /* Makes the collecting build, trains it, and fills in the flows. */
    const char *(*collect)(Feedback *feedback);

    /* Turns the flows as they are now into `written`, and appends the flags that use those files
     * from the folder: in whet's own builds, or in the user's. */
    const char *(*write)(Feedback *feedback, const char *folder, bool is_for_user,
                         StringList *flags);

    /* The compiler's own way: its instrumented build, and the one that uses what that counted. */
    const char *(*instrument)(Feedback *feedback, const Build **counting, const Build **using);
} Route;

extern const Route route_gcc, route_clang;

struct Feedback {
    Arena *arena;
    Project *project;
    Version base;           /* the version that is profiled */
    StringList settings;    /* more flags, which the profile then needs too */
    StringList environment; /* of its runs */
    Collection collection;

    const Route *route;
    const Build *collecting;
    Flows flows;
    Repairs repairs; /* that the flows have had */
    Samples samples;
    MachineRoutines routines;
    VECTOR(GcovUnit) units;
    StringList applied;  /* the flags that gave feedback_apply's last build its profile */
    LedgerFiles written; /* the files of the last profile, which the route's caller stores */
};

/* Takes a feedback with its first six fields set, and chooses the route and the collector. */
const char *feedback_open(Feedback *feedback);

/* The base, with more flags. */
const Build *feedback_build(Arena *arena, const Feedback *feedback, const StringList *flags);

/* Writes the profile to a scratch folder, and builds with it. Returns NULL with a problem. */
const Build *feedback_apply(Arena *arena, Feedback *feedback, const char **problem);

/* An empty folder in the project's scratch, which goes with the arena. */
const char *feedback_folder(Arena *arena, const Feedback *feedback);

/* One run. That of the collecting build is sampled; the samples are kept if the training has a
 * weight. `seconds` may be NULL. */
const char *feedback_run(Feedback *feedback, const Build *build, Training training,
                         double *seconds);

/* Runs every training once. */
const char *feedback_train(Feedback *feedback, const Build *build);

/* Turns the samples into routines. */
const char *feedback_decode(Feedback *feedback);

/* A unit with the names and checksums that the user's own build of it has. It shares the counts. */
GcovUnit gcc_unit_for_user(const Feedback *feedback, const GcovUnit *own);

#endif
