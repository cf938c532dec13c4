/* Inclusive time: what some lines take, with all that they call. */
#ifndef WHET_PROFILE_HOT_INCLUSIVE_H
#define WHET_PROFILE_HOT_INCLUSIVE_H

#include "base/source.h"
#include "profile/bounds/stall.h"

typedef struct {
    const char *path; /* a ProjectFile's */
    int line;
    const char *routine; /* may be NULL */
} HotLine;

/* The user's lines on one call stack, innermost first. */
typedef struct {
    VECTOR(HotLine) lines;
    double share;
    double fault_share;  /* the part of that in page faults */
    StringList routines; /* outermost first; of a library, only the one that was called */
    Stall stall;
    const char *library; /* the routine that the innermost line calls, if the time is there */
    Span owner;          /* the nest that was given this time; nowhere if none was */
    const char *rest;    /* else what it is listed as; may be NULL */
} CallPath;

typedef VECTOR(CallPath) CallPaths;

/* The innermost of the path's lines that lies in the span, or NULL. */
const HotLine *inclusive_line_in(const CallPath *path, Span span);

/* The share of the stacks that pass through the span's lines. A recursive call counts once. */
double inclusive_share(const CallPaths *paths, Span span);

/* Of those that pass through both: the time in which one runs inside the other. */
double inclusive_share_of_both(const CallPaths *paths, Span a, Span b);

/* Whether some stack shows the one's lines calling the other's, directly or not. */
bool inclusive_calls(const CallPaths *paths, Span caller, Span callee);

#endif
