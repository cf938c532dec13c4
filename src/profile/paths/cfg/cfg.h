/* A routine's control-flow graph, with a copy of its body that has slots for code on the edges.
 *
 * Blocks are numbered in the order of the text, and an edge that does not lead to a higher number
 * is a back edge. So the other edges form no cycle, whether or not the flow is reducible. */
#ifndef WHET_PROFILE_PATHS_CFG_CFG_H
#define WHET_PROFILE_PATHS_CFG_CFG_H

#include "il/unit.h"

typedef VECTOR(int) IntList;

/* A slot for added code: an empty sequence, or parentheses around a constant. Both may be NULL.
 */
typedef struct {
    Stmt *sequence;
    Expr *parentheses;
} CfgSlot;

enum { CFG_EXIT = -1 };

typedef struct {
    int from, to;
    int line;            /* of the branch; 0 if `from` has no other way out */
    const char *test;    /* what is asked there; may be NULL */
    const char *outcome; /* "true", "case 3", "to 20"; NULL without a line */
    CfgSlot slot;        /* every edge has one, but for a block's only edge if that leads forward */
    /* Of a computed jump: the statements behind the label, and among them `if (flag == value)`,
     * which holds the slot. */
    const Stmt *arrivals;
    Stmt *arrival;
    int flag_value;
    bool is_unordered; /* the language leaves open whether it runs before or after its neighbours */
} CfgEdge;

typedef struct {
    IntList lines; /* in the order in which they run */
    IntList edges; /* that leave it */
    int depth;     /* of the loop statements around it */
} CfgBlock;

typedef struct {
    int line;
    int head, body; /* the blocks that its back edges lead to, and that start an iteration */
    int end;        /* its blocks are those from its head up to this one */
} CfgLoop;

/* An `if` or a conditional operator. A switch counts as one that asks for its first case. */
typedef struct {
    int line;
    int block;        /* in which its test starts */
    IntList edges[2]; /* by which control goes to the side for true, and to that for false */
    int starts[3];    /* the sides' blocks lie between these */
} CfgBranch;

/* A block that an exception may lead to from anywhere. */
typedef struct {
    int block;
    CfgSlot slot;
} CfgHandler;

typedef struct Cfg Cfg;
struct Cfg {
    int line;
    VECTOR(CfgBlock) blocks; /* the first is the entry */
    VECTOR(CfgEdge) edges;
    VECTOR(CfgLoop) loops;
    VECTOR(CfgBranch) branches; /* in the order in which they end */
    VECTOR(CfgHandler) handlers;
    VECTOR(Cfg *) parts; /* graphs of the code in it that other threads may run, at any depth */
    IntList unsplit;     /* lines with branches that are not in the graph */
    const Stmt *body;    /* does what the original does, and holds the slots */
    Stmt *declarations;  /* an empty sequence at its start */
    CfgSlot entry;
};

/* What to make of an opaque statement or a loop. */
typedef enum {
    FLOW_PLAIN,  /* a loop like any other; an opaque statement that goes on, or to its labels */
    FLOW_WHOLE,  /* the same, though it has branches in it, and for loops too */
    FLOW_IDLE,   /* nothing runs */
    FLOW_DROP,   /* a hint that added code would make untrue */
    FLOW_UNWRAP, /* its one body can stand in its place */
    FLOW_ONCE,   /* runs its one body */
    FLOW_LOOP,   /* runs its one body as a loop does */
    FLOW_CHOICE, /* runs at most one of its bodies */
    FLOW_TRY,    /* runs its first body; the others are handlers */
    FLOW_APART,  /* threads run its body */
} CfgFlow;

typedef CfgFlow CfgClassifier(const Unit *unit, const Stmt *stmt, void *context);

/* For a routine as it was read, in which opaque statements jump only to their labels. */
Cfg *cfg_build(const Unit *unit, const Routine *routine, CfgClassifier *classify, void *context);

bool cfg_is_back_edge(const CfgEdge *edge);

/* Lets the slot of one edge serve a later one too, which then needs nothing in its own. `last` is
 * the last edge that it serves so far. Returns false if they are not neighbours behind one label.
 */
bool cfg_share_slot(Arena *arena, const CfgEdge *first, const CfgEdge *last, const CfgEdge *next);

/* Adds an expression that is run for its effect, after any that the slot has. */
void cfg_fill(Arena *arena, CfgSlot slot, const Expr *effect);

#endif
