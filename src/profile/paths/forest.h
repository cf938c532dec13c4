/* The k-iteration path forest: how often each run of up to k paths occurred within an activation.
 */
#ifndef WHET_PROFILE_PATHS_FOREST_H
#define WHET_PROFILE_PATHS_FOREST_H

#include "base/arena.h"

#include <stdint.h>

enum { FOREST_LONGEST = 64 };

typedef struct Sequence Sequence;
struct Sequence {
    Sequence *parent;  /* without the last path */
    Sequence *shorter; /* without the first */
    uint32_t path;     /* the last */
    int length;
    int index;     /* in the forest's list */
    int64_t tally; /* occurrences that are counted at no longer sequence */
    int64_t count; /* all occurrences, once the forest is settled */
};

typedef VECTOR(Sequence *) SequenceList;

typedef struct {
    Arena *arena;
    int k;
    SequenceList sequences; /* the empty one, whose tally is the activations; then parents first */
    GHashTable *children;
} Forest;

Forest *forest_new(Arena *arena, int k);

/* The last k paths of a sequence with one path more. */
Sequence *forest_extend(Forest *forest, Sequence *sequence, uint32_t path);

/* Computes the counts from the tallies. */
void forest_settle(Forest *forest);

/* The sequences that occurred, but for the empty one: the most frequent first, then the longest. */
SequenceList forest_ranked(Arena *arena, const Forest *forest);

/* Fills in a sequence's paths, from its first to its last. */
void sequence_paths(const Sequence *sequence, uint32_t paths[FOREST_LONGEST]);

#endif
