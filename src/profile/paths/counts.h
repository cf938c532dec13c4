/* What follows from a routine's forest. Paths that were left unfinished count for nothing. */
#ifndef WHET_PROFILE_PATHS_COUNTS_H
#define WHET_PROFILE_PATHS_COUNTS_H

#include "profile/paths/paths.h"

typedef struct {
    uint32_t number;
    int rank; /* from 0, for the most frequent */
    int64_t count;
    IntList edges;
    IntList lines; /* without immediate repeats */
} PathCount;

typedef struct {
    int line;
    int64_t count; /* of its most frequent part */
} LineCount;

typedef struct {
    int line;
    int64_t entries, iterations;
} LoopCount;

typedef struct {
    SequenceList sequences;    /* as forest_ranked gives them */
    VECTOR(PathCount *) paths; /* that occurred, by rank */
    GHashTable *by_number;
    int64_t totals[FOREST_LONGEST + 1]; /* of the sequences of each length */
    int64_t calls;
    int64_t unfinished; /* calls that did not get to their end */
    int64_t *blocks, *edges;
    VECTOR(LineCount) lines; /* in order */
    VECTOR(LoopCount) loops;
} PathCounts;

const PathCounts *counts_derive(Arena *arena, const PathRoutine *routine);

const PathCount *counts_path(const PathCounts *counts, uint32_t number);

/* A sequence's share of those of its length, and that share over the one that it would have if each
 * path were drawn by itself. */
double counts_share(const PathCounts *counts, const Sequence *sequence);
double counts_lift(const PathCounts *counts, const Sequence *sequence);

#endif
