/* Building and running a nest on its own, on its saved calls. */
#ifndef WHET_TUNE_REPLAY_REPLAY_H
#define WHET_TUNE_REPLAY_REPLAY_H

#include "tune/subject.h"

/* Replays the original, which must give what it gave in the program. If not, the subject loses its
 * samples and gets the reason. */
void replay_open(Tuner *tuner, Subject *subject);

/* The form in which variants are ranked. */
int replay_ranking_form(const Subject *subject);

/* Writes the candidate's sources from the nest as a rewrite left it, and spoils that rewrite.
 * Returns a problem. */
const char *replay_write(Tuner *tuner, const Subject *subject, const RecipeNest *nest,
                         Candidate *candidate);

/* Compiles ahead the headers that all of a subject's variants include, if that has not been tried.
 */
void replay_precompile(Tuner *tuner, Subject *subject);

/* The command that builds the candidate in one form, and gives it the path of that program. */
Command replay_compiler(Tuner *tuner, const Subject *subject, Candidate *candidate, int form);

/* Builds the candidate and the original in a form, unless that has been done. Returns a problem. */
const char *replay_build(Tuner *tuner, Subject *subject, Candidate *candidate, int form);

/* Runs a built candidate on every sample, and compares with the original in that form. It is cut
 * short once its cost must be above `limit`; 0 allows it many times the original's time. */
Measurement replay_measure(Tuner *tuner, Subject *subject, const Candidate *candidate, int form,
                           double limit);

/* One run of the driver. */
typedef struct {
    const Candidate *candidate;
    int form;
    const Sample *sample;
    const char *expected, *results; /* files; either may be NULL */
    double limit;                   /* seconds a call */
} ReplayOrder;

Command replay_driver(const Tuner *tuner, const Subject *subject, const ReplayOrder *order);

/* What such a run found. Its cost is the seconds of one call. */
Measurement replay_read(Arena *arena, const ProcessResult *result, double limit);

/* The samples of one measurement, added up. All zeroes is none. */
typedef struct {
    Measurement all;
    double costs[TUNE_MAX_WORKLOADS], weights[TUNE_MAX_WORKLOADS];
} ReplaySum;

/* `original` is the seconds of the original's call. */
void replay_add(ReplaySum *sum, const Sample *sample, const Measurement *call, double original);

/* A candidate that loses on any workload costs what it costs there. */
Measurement replay_total(const ReplaySum *sum);

/* Saves what shows a difference in the output folder. Returns the folder, or a problem. */
const char *replay_save_reproducer(Tuner *tuner, const Subject *subject, const Candidate *candidate,
                                   int form);

#endif
