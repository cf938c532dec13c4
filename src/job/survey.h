/* The survey: the program's run time, attributed to its loop nests. */
#ifndef WHET_JOB_SURVEY_H
#define WHET_JOB_SURVEY_H

#include "model/nest.h"
#include "profile/paths/patterns.h"
#include "project/project.h"
#include "recipe/recipe.h"
#include "tune/tune.h"

/* How often one loop of a nest started, and how many iterations it ran in all. */
typedef struct {
    int line, depth; /* the outermost has depth 0 */
    const char *counter;
    int64_t entries, iterations;
} LoopTrips;

/* The value that a variable had most often when a nest started; a logical one is 0 or 1. */
typedef struct {
    const Symbol *variable;
    int64_t value;
    double share; /* of the nest's starts */
} CommonValue;

typedef struct {
    Unit *unit; /* a fork, in which the nests are marked */
    Nest nest;
    double share; /* of the program's time: its own lines and what they call, but no other nest */
    double inclusive_share;  /* also the nests that it holds or calls */
    bool is_short;           /* as region_is_short says */
    bool can_be_had;         /* as region_can_be_had says */
    bool only_computes;      /* as region_only_computes says */
    bool has_taken_over;     /* it has the time of a short nest, which it holds or calls */
    bool spans_callees;      /* rewriting it could gain what the nests that it calls cannot alone */
    VECTOR(LoopTrips) loops; /* if they were counted */
    VECTOR(CommonValue) values; /* recorded with those counts */
    NestWork work;              /* estimated from them */
    LoopPatterns patterns;      /* of all its routine's loops, if their paths were counted */
    bool is_planned;            /* the planner wrote a block for it */
    const NestResult *result;   /* if it was tuned */
    const char *not_tuned;      /* why it was not, unless nest.refusal says */
} HotNest;

/* Time in no nest that whet can read. */
typedef struct {
    const char *name; /* a routine, a library or a file */
    double share;
} HotRest;

typedef struct {
    VECTOR(HotNest) nests; /* those that take a noticeable share, hottest first */
    VECTOR(HotRest) rest;  /* likewise */
    CallPaths paths;       /* none if the shares are guessed */
    UnitList units;        /* as read, each named by its ProjectFile's path */
    double seconds;
    int samples;
    ProcessUsage usage;
    MachinePeaks peaks;       /* if some nest has its `work` */
    const ProjectFile *entry; /* the file with the routine "main", if the samples show it */
    bool is_guessed; /* there were too few samples, so all nests were given guessed shares */
} Survey;

/* Profiles the original and reads its hot files. Returns false after reporting why it cannot. */
bool survey_take(Arena *arena, Project *project, Analysis *analysis, Survey *survey, Diag *diag);

/* The inclusive share of a nest whose own share is set. */
double survey_inclusive_share(const Survey *survey, const HotNest *hot);

/* The share that rewriting the nest bears on, by which it is ranked and shown: the inclusive one,
 * unless it is a refused loop that is left to the nests inside. */
double survey_region_share(const HotNest *hot);

/* Puts the nests in order, hottest first. */
void survey_sort(Survey *survey);

/* How many times faster the program would be if this share of its time vanished. */
double survey_ceiling(double share);

#endif
