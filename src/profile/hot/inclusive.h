/* Inclusive time: what some lines take, with all that they call. */
#ifndef WHET_PROFILE_HOT_INCLUSIVE_H
#define WHET_PROFILE_HOT_INCLUSIVE_H

#include "base/source.h"

typedef struct {
    const char *path; /* a ProjectFile's */
    int line;
} HotLine;

/* The user's lines on one call stack, innermost first. */
typedef struct {
    VECTOR(HotLine) lines;
    double share;
} CallPath;

typedef VECTOR(CallPath) CallPaths;

/* The share of the stacks that pass through the span's lines. A recursive call counts once. */
double inclusive_share(const CallPaths *paths, Span span);

/* Of those that pass through both: the time in which one runs inside the other. */
double inclusive_share_of_both(const CallPaths *paths, Span a, Span b);

/* Whether some stack shows the one's lines calling the other's, directly or not. */
bool inclusive_calls(const CallPaths *paths, Span caller, Span callee);

#endif
