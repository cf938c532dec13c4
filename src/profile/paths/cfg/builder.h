/* What the files that build a control-flow graph share. */
#ifndef WHET_PROFILE_PATHS_CFG_BUILDER_H
#define WHET_PROFILE_PATHS_CFG_BUILDER_H

#include "il/build.h"
#include "profile/paths/cfg/cfg.h"

enum { CFG_NO_BLOCK = -1 };

/* A loop or a switch around the current statement. */
typedef struct CfgTarget CfgTarget;
struct CfgTarget {
    CfgTarget *outer;
    bool is_switch, has_default;
    bool is_apart;   /* a loop whose iterations are all that the graph describes */
    bool is_flagged; /* a loop with no slot in its test: a break says that it was one */
    int head, line;  /* the block that tests or selects */
    int loop;        /* its place among the graph's loops */
    int flag;        /* the flag's value that stands for it */
    IntList breaks, continues;
};

typedef struct {
    const char *name;
    int block;
    Stmt *arrivals; /* a sequence behind the label */
} CfgLabel;

/* Edges to labels are made last. */
typedef struct {
    int from, line;
    StringList labels; /* none means all */
    int flag;          /* if it is 0 there is one label, and the slot stands before the jump */
    CfgSlot slot;
} CfgJump;

/* Where an edge has no place of its own in the text, as from a switch to a case that can also be
 * fallen into, its start sets the variable `flag` and its end asks for that value and clears it. */
typedef struct {
    Arena *arena;
    const Unit *unit;
    CfgClassifier *classify;
    void *context;
    Cfg *graph, *whole;
    int open;        /* the block that code joins, or CFG_NO_BLOCK */
    IntList pending; /* without one: the edges that lead to the next block */
    int line, depth, unordered;
    CfgTarget *target;
    VECTOR(CfgLabel) labels;
    VECTOR(CfgJump) jumps;
    const Symbol *flag;
    int flags;
} CfgBuilder;

/* blocks.c */

/* The open block, which is started if there is none. */
int cfg_current(CfgBuilder *builder);
int cfg_start_block(CfgBuilder *builder);

/* Adds the span's line, or else the statement's, to the current block. */
void cfg_step(CfgBuilder *builder, Span span);

/* Makes an edge that leads nowhere yet, and appends it to `edges`. */
void cfg_add_edge(CfgBuilder *builder, CfgEdge edge, IntList *edges);

/* Appends the edges by which control goes on, and leaves what follows unreached. */
void cfg_leave(CfgBuilder *builder, IntList *edges);

/* Makes these edges lead to what follows, besides those that do. */
void cfg_join(CfgBuilder *builder, const IntList *edges);
void cfg_lead(CfgBuilder *builder, const IntList *edges, int to);

/* Ends the current block with an edge to an earlier one or the exit, and returns its slot. */
Stmt *cfg_end_path(CfgBuilder *builder, int to);

/* Joins an edge from a branching block to what follows, and returns its slot. */
Stmt *cfg_outcome(CfgBuilder *builder, CfgEdge edge);

Stmt *cfg_new_slot(CfgBuilder *builder);
const Stmt *cfg_set_flag(CfgBuilder *builder, int value);
const Expr *cfg_test_flag(CfgBuilder *builder, Operator op, int value);

/* if (flag == value) { flag = 0; slot } */
Stmt *cfg_if_flag(CfgBuilder *builder, int value, const Stmt *slot);

/* expressions.c */

/* Each returns the expression with its slots. A test leaves what follows unreached. */
const Expr *cfg_value(CfgBuilder *builder, const Expr *expr);
const Expr *cfg_test(CfgBuilder *builder, const Expr *expr, IntList *if_true, IntList *if_false);

/* Whether the last of its branches to run can be told from the text. */
bool cfg_ends_in_order(const CfgBuilder *builder, const Expr *expr);

/* statements.c and loops.c */

const Stmt *cfg_stmt(CfgBuilder *builder, const Stmt *stmt);
const Stmt *cfg_loop(CfgBuilder *builder, const Stmt *stmt);
const Stmt *cfg_apart(CfgBuilder *builder, const Stmt *stmt);

/* Fills in the builder's graph. */
void cfg_finish(CfgBuilder *builder, const Stmt *body);

#define CFG_SEQUENCE(builder, ...)                                                                 \
    build_sequence((builder)->arena, (const Stmt *[]){__VA_ARGS__},                                \
                   sizeof((const Stmt *[]){__VA_ARGS__}) / sizeof(const Stmt *))

#endif
