/* Running a nest on its own, on its saved calls. */
#ifndef WHET_TUNE_REPLAY_REPLAY_H
#define WHET_TUNE_REPLAY_REPLAY_H

#include "tune/target.h"

/* Replays the original, which must give what it gave in the program. If not, the target loses its
 * samples and gets the reason. */
void replay_open(Tuner *tuner, TuneTarget *target);

/* The form in which variants are ranked. */
int replay_ranking_form(const TuneTarget *target);

/* Runs a built candidate on every sample, and compares with the original in that form. It is cut
 * short once its cost must be above `limit`; 0 allows it many times the original's time. */
Measurement replay_measure(Tuner *tuner, TuneTarget *target, const Candidate *candidate, int form,
                           double limit);

/* One run of the driver. */
typedef struct {
    const Candidate *candidate;
    int form;
    const Sample *sample;
    const char *expected, *results; /* files; either may be NULL */
    double limit;                   /* seconds a call */
} ReplayOrder;

Command replay_driver(const Tuner *tuner, const TuneTarget *target, const ReplayOrder *order);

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

#endif
