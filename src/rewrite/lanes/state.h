/* What the steps of lanes_propose share. */
#ifndef WHET_REWRITE_LANES_STATE_H
#define WHET_REWRITE_LANES_STATE_H

#include "rewrite/counted.h"
#include "rewrite/lanes/body.h"
#include "rewrite/lanes/lanes.h"

/* A dependence from one iteration to a later one. */
typedef struct {
    const Stmt *source, *sink;
    const char *name; /* of the variable */
} Carried;

/* An array of which each lane has a copy. The lane is the buffer's fastest subscript. */
typedef struct {
    const Symbol *array, *buffer;
    const Expr **lowest; /* subscripts, slowest first */
} Scratch;

/* An operand that inner loops read again and again, and the lane's copy of it. */
typedef struct {
    const Expr *operand, *copy;
} Gather;

/* A sum or a product of which each lane keeps a part, from strip to strip. */
typedef struct {
    const Symbol *total, *part;
    Operator op;
} PartialSum;

typedef enum {
    GROUP_VECTOR,
    GROUP_SCALAR, /* one lane after the other */
    GROUP_MATH,   /* one call of the library, from buffers to a buffer, on all lanes */
} GroupKind;

/* Statements that share one loop over the lanes. */
typedef struct {
    GroupKind kind;
    const Symbol *mask; /* items run in the lanes where it is 1; NULL for all */
    StmtList items;
    StmtList idle;       /* run in the other lanes */
    StmtList tail;       /* run in every lane, afterwards */
    const Symbol *tally; /* the tail adds up a mask in it; may be NULL */
    Stmt *place;         /* stands for the loop, until groups_finish fills it in */
} Group;

typedef struct {
    const PassContext *context;
    LaneOptions options;
    const Unit *unit;
    Arena *arena;
    LoopBody body;
    Counted loop;
    Guard needs;
    SymbolList borrowed; /* the user's scalars that, like the body's own, each lane has a copy of */
    SymbolList counters; /* of inner loops, where body_binds_counter */
    VECTOR(Scratch) scratch;
    VECTOR(Gather) gathers;
    VECTOR(Carried) carried;
    VECTOR(PartialSum) sums;
    ExprList changing;      /* the accesses of whatever the loop writes */
    const Symbol *lane;     /* the counter of every loop over the lanes */
    const Expr *first;      /* the loop's counter in lane 0 */
    const Expr *count;      /* lanes in this strip */
    int element_size;       /* of the widest real */
    StmtList opening;       /* run by each lane ahead of the body */
    StmtList closing;       /* and after it, one lane at a time */
    StmtList arrays;        /* declarations for each strip */
    StmtList before, after; /* all strips */
    ExprList small;         /* conditions under which the arrays fit a thread's stack */
    VECTOR(Group) groups;
    int vector_work;    /* operations in vector groups */
    int inner_work;     /* those of them in inner loops */
    const Stmt *scalar; /* the first statement that runs one lane at a time */
} Lanes;

/* privates.c: gives the lanes their own scalars. */
const Refusal *privates_find(Lanes *lanes);

/* Whether the expression has one value in all lanes, whenever in the strip it is evaluated. */
bool privates_is_uniform(const Lanes *lanes, const Expr *expr);

/* memory.c: fills in scratch, gathers, carried, changing and needs. */
const Refusal *memory_analyse(Lanes *lanes, const Site *loop);

/* An expression with the lane's copies in place of scratch arrays and gathered operands. The
 * context is the Lanes. */
const Expr *memory_redirect(const Expr *expr, void *context);

/* groups.c */

/* Code in the making, all of it under one mask. At least one lane is active when it runs. */
typedef struct {
    Lanes *lanes;
    const Symbol *mask;
    int depth; /* of loops */
    StmtList done;
    Group pending;
} Sequence;

void groups_add(Sequence *sequence, GroupKind kind, const Stmt *stmt);

/* Ends the pending loop over the lanes. */
void groups_end(Sequence *sequence);

/* Ends it after it has counted the lanes of a mask. Returns the count. */
const Expr *groups_tally(Sequence *sequence, const Symbol *mask);

/* Gives the idle lanes a value for a scalar that the active ones have just set. */
void groups_idle_value(Sequence *sequence, const Symbol *scalar, int value);

const Symbol *groups_new_mask(Lanes *lanes, const char *name);

/* Builds all loops over the lanes, and the arrays that carry scalars from one to the next. */
void groups_finish(Lanes *lanes);

/* operands.c */

/* Whether the statement holds something that operands_add would move out of it. */
bool operands_need_moving(const Lanes *lanes, const Stmt *stmt, bool is_masked);

/* Real arithmetic in a statement, in additions. */
int operands_work(const Stmt *stmt);

/* Adds a statement without statements in it, after moving out what would keep it scalar. */
void operands_add(Sequence *sequence, const Stmt *stmt);

/* sink.c: the code for one strip. */
StmtList sink_body(Lanes *lanes);

#endif
