/* Ball and Larus's numbering of a graph's acyclic paths. A path starts at the entry, at a handler
 * or where the one before it ended; it ends with a back edge, a cut edge or the exit. */
#ifndef WHET_PROFILE_PATHS_NUMBERING_H
#define WHET_PROFILE_PATHS_NUMBERING_H

#include "profile/paths/cfg/cfg.h"

enum { NUMBERING_MOST_PATHS = G_MAXINT32 };

typedef struct {
    bool ends_path;
    int64_t value;     /* a path's number is its start's value plus those of its edges */
    int64_t increment; /* and also the sum of the increments, which are 0 on a spanning tree */
} NumberedEdge;

typedef struct {
    bool starts_path;
    int64_t paths; /* from here on */
    int64_t value, increment;
} NumberedBlock;

typedef struct {
    const Cfg *graph;
    NumberedBlock *blocks;
    NumberedEdge *edges;
    int64_t paths;
    IntList cuts; /* the lines at which paths were cut to keep their number down */
} Numbering;

/* NULL if no cuts bring the number of paths down to NUMBERING_MOST_PATHS. */
const Numbering *numbering_make(Arena *arena, const Cfg *graph);

/* A path's edges; there is at least one. */
IntList numbering_decode(Arena *arena, const Numbering *numbering, int64_t path);

#endif
