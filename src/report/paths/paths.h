/* A path profile for people and for other tools. */
#ifndef WHET_REPORT_PATHS_PATHS_H
#define WHET_REPORT_PATHS_PATHS_H

#include "base/json.h"
#include "profile/paths/counts.h"

/* The routines that ran, busiest first, each with its `top` most frequent paths and sequences. */
void report_paths_text(Arena *arena, const PathProfile *profile, int top, FILE *out);

/* With at most `top` sequences of each length; 0 is all. */
json_t *report_paths_json(Arena *arena, const PathProfile *profile, int top);

/* Control-flow graphs and forests for Graphviz, and a tracefile for lcov. */
const char *report_paths_dot(Arena *arena, const PathProfile *profile, int top);
const char *report_paths_lcov(Arena *arena, const PathProfile *profile);

/* "7 8 (i < n: true) 9": a path's lines, with the outcomes of its branches. */
const char *report_path_words(Arena *arena, const PathRoutine *routine, const PathCount *path);

#endif
