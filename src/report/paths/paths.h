/* A path profile for people and for other tools. */
#ifndef WHET_REPORT_PATHS_PATHS_H
#define WHET_REPORT_PATHS_PATHS_H

#include "base/json.h"
#include "profile/paths/counts.h"

/* The conclusions, and then the busiest routines, or all that the user named, each with its `top`
 * most frequent paths and sequences. */
void report_paths_text(Arena *arena, const PathProfile *profile, int top, FILE *out);

/* The same as a page, with each routine's source. */
const char *report_paths_html(Arena *arena, const PathProfile *profile, int top);

/* With at most `top` sequences of each length; 0 is all. */
json_t *report_paths_json(Arena *arena, const PathProfile *profile, int top);

/* Control-flow graphs and forests for Graphviz, and a tracefile for lcov. */
const char *report_paths_dot(Arena *arena, const PathProfile *profile, int top);
const char *report_paths_lcov(Arena *arena, const PathProfile *profile);

typedef struct {
    const PathRoutine *routine;
    const PathCounts *counts;
} PathEntry;

typedef VECTOR(PathEntry) PathEntries;

/* The routines that ran, busiest first. */
PathEntries report_paths_entries(Arena *arena, const PathProfile *profile);

/* How many paths ran in them. */
int64_t report_paths_total(const PathEntries *entries);

/* The few patterns that bear on most of the run, each with its place and what would use it. */
StringList report_paths_conclusions(Arena *arena, const PathEntries *entries);

/* What the user has to know of a routine's counts, and what its loops did: a sentence each. */
StringList report_paths_notes(Arena *arena, const PathEntry *entry);

/* The most frequent of the longest sequences; none if those are single paths. */
SequenceList report_paths_hottest(Arena *arena, const PathEntry *entry, int top);

/* The most frequent paths, and those that the sequences name; a flag for each rank. */
const bool *report_paths_shown(Arena *arena, const PathCounts *counts,
                               const SequenceList *sequences, int top);

/* "p2 p1 p1" */
const char *report_sequence_words(Arena *arena, const PathCounts *counts, const Sequence *sequence);

/* "1 call, 3001 paths, 4 distinct" */
const char *report_paths_totals(Arena *arena, const PathCounts *counts);

/* "7 8 (i < n: true) 9": a path's lines, with the outcomes of its branches. */
const char *report_path_words(Arena *arena, const PathRoutine *routine, const PathCount *path);

#endif
