/* Time by routine, and by the chain of calls that led to it. */
#ifndef WHET_PROFILE_HOT_TREE_H
#define WHET_PROFILE_HOT_TREE_H

#include "profile/hot/inclusive.h"

typedef struct CallNode CallNode;
typedef VECTOR(CallNode *) CallNodes;

struct CallNode {
    const char *name;
    double own, inclusive; /* shares of the time: without its callees, and with them */
    CallNodes callees;     /* by inclusive share, the largest first */
};

/* The root has no name. A routine that calls itself directly is one node. */
const CallNode *call_tree(Arena *arena, const CallPaths *paths);

/* A node without callees for each routine, by own share. A recursive call counts once. */
CallNodes call_routines(Arena *arena, const CallPaths *paths);

#endif
