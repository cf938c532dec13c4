/* Stretches of iterations in which a branch follows a pattern, found by testing ahead. */
#ifndef WHET_REWRITE_TRACE_RUNS_H
#define WHET_REWRITE_TRACE_RUNS_H

#include "rewrite/trace/branch.h"
#include "rewrite/trace/cursor.h"

typedef struct {
    const Branch *branch;
    const Expr *test; /* from branch_look_ahead */
    Cursor start, end;
    int64_t block; /* periods to test at once, in a loop without an exit; 0 or 1: singly */
} Runs;

#define RUNS_BLOCK_PARAMETER                                                                       \
    {"block",                                                                                      \
     ARGUMENT_INTEGER,                                                                             \
     "0",                                                                                          \
     0,                                                                                            \
     256,                                                                                          \
     NULL,                                                                                         \
     "test this many at once while that works, which can use vectors"}

Runs runs_new(const Branch *branch, const Expr *test, int64_t block);

/* With both cursors at one iteration: runs as many whole periods of the pattern as follow, without
 * the branch, and leaves both cursors behind them. */
const Stmt *runs_take(const Runs *runs, const bool *pattern, int period);

/* The whole loop, as rounds of a statement that moves `start` on by at least one iteration. */
const Stmt *runs_repeat(const Runs *runs, const Stmt *round);

#endif
