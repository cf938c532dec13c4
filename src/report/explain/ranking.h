/* Where a MATLAB file's time goes, and why its loops are slow. */
#ifndef WHET_REPORT_EXPLAIN_RANKING_H
#define WHET_REPORT_EXPLAIN_RANKING_H

#include "profile/meter/clock.h"
#include "rewrite/pass.h"

typedef struct {
    const Stmt *stmt;
    double share;       /* of the run; 0 if there was none */
    StringList reasons; /* for a loop: why it is slow and what would help, a sentence each */
} Ranked;

typedef VECTOR(Ranked) Ranking;

/* Every loop, and each other statement that takes a noticeable share: the longest first or, with no
 * times, in the order of the text. */
Ranking ranking_make(const PassContext *context, Unit *unit, const Clocking *clocking);

/* Whether it is worth showing to people. */
bool ranking_stands_out(const Clocking *clocking, const Ranked *ranked);

/* 0 if it did not run. */
double ranking_share(const Clocking *clocking, const Stmt *stmt);

/* The statement's first line. */
const char *ranking_heading(Arena *arena, const Stmt *stmt);

#endif
