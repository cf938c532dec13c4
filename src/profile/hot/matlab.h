/* Where a MATLAB program spends its time. Its engine's profiler knows functions but no lines, so
 * one run has a timer around each nest. */
#ifndef WHET_PROFILE_HOT_MATLAB_H
#define WHET_PROFILE_HOT_MATLAB_H

#include "profile/hot/hot.h"

/* A timer of runtime/matlab/whet_run.m, under the timers that were open around it. */
typedef struct {
    double seconds; /* outside its children */
    double starts;
    int timer;  /* from 1 */
    int parent; /* an earlier node; the first node is the whole run */
} TimerNode;

typedef VECTOR(TimerNode) TimerTree;

/* Of the build's last run; empty if that did not come to an end. */
TimerTree hot_timer_tree(Arena *arena, const Build *timed);

/* The statement with `stop` before each return in it. */
const Stmt *hot_stop_before_returns(Arena *arena, const Stmt *stmt, const Stmt *stop);

/* A stack is the first line of a nest; a sample stands for a tenth of a millisecond. */
HotProfile hot_profile_matlab(Arena *arena, Project *project);

#endif
