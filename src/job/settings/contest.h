/* Timing whole builds in turns, within an allowance of time. */
#ifndef WHET_JOB_SETTINGS_CONTEST_H
#define WHET_JOB_SETTINGS_CONTEST_H

#include "tune/statistics.h"

typedef struct {
    const Build *build;
    StringList environment;
} Entrant;

enum { CONTEST_MOST_ENTRANTS = 3 };

/* The last entrant is held against the one before it. */
typedef struct {
    Project *project;
    Entrant entrants[CONTEST_MOST_ENTRANTS];
    int count;
    double deadline; /* on tuner_now's clock */

    Pairs pairs[CONTEST_MOST_ENTRANTS - 1]; /* each of the others' times, and the last one's */
    bool has_failed;                        /* a run did not end well */
} Contest;

Outcome entrant_run(Arena *arena, Project *project, const Entrant *entrant);

/* How many times faster the last entrant seems, by the best of a few runs each; 0 if one failed. */
double contest_screen(Contest *contest);

/* Runs until it is clear whether the last entrant wins, or time is up. Returns its speedup, which
 * has no runs if one failed. */
Speedup contest_settle(Contest *contest);

#endif
