/* The main job, stage by stage: open, plan or adopt a recipe, tune. */
#ifndef WHET_JOB_JOB_H
#define WHET_JOB_JOB_H

#include "job/settings/findings.h"
#include "job/survey.h"
#include "plan/plan.h"

/* How the planner comes by path profiles. All zeroes counts them where the code looks promising. */
typedef struct {
    bool is_off;
    int k;            /* counts every planned nest, with sequences this long */
    const char *file; /* a saved profile, instead of a run */
} PathRequest;

typedef struct {
    Arena *arena;
    Diag *diag;
    PassContext context;
    PathRequest paths;
    bool seeks_extras;     /* build settings and offers, besides the patch */
    bool has_own_feedback; /* a step of its own follows, so the settings leave feedback out */
    Project *project;
    Survey survey;
    double surveyed_at;      /* in seconds, on GLib's monotonic clock; 0 if no survey was taken */
    const char *recipe_text; /* after tuning, with the winning settings recorded */
    Recipe *recipe;
    bool has_plan;            /* the recipe has something to try */
    const char *not_threaded; /* why --threads was left out; else NULL */
    PlanTargets targets;      /* that the planner was given */
    double planning_seconds;
    TuneResult result;
    BuildSettings settings;
    Offers offers;
} Job;

/* Each stage returns false after reporting why it failed. */

/* Builds and profiles the program. The job needs its arena, diag and context. */
bool job_open(Job *job, const ProjectSpec *spec);

/* Writes and loads a recipe for the nests that are worth it; `name` is what messages call it. */
bool job_plan(Job *job, const char *name);

/* Takes the user's recipe instead, and reads the files that it names. */
bool job_adopt(Job *job, Recipe *recipe);

/* Afterwards each of the survey's nests has a result or a reason. */
bool job_tune(Job *job, const TuneOptions *options);

/* Shows what is going on and the time left, in one line of a terminal. NULL clears the line. */
void job_show(const Job *job, const TuneOptions *options, const char *status);

/* The text that a changed file had. */
const Source *job_source(const Job *job, const char *path);

#endif
