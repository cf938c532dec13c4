/* A branch that every iteration of a loop takes, and the loop's body for either outcome. */
#ifndef WHET_REWRITE_TRACE_BRANCH_H
#define WHET_REWRITE_TRACE_BRANCH_H

#include "rewrite/counted.h"

typedef struct {
    const Counted *loop;
    StmtList items;     /* of the body */
    int index;          /* of the item that branches */
    const Expr *choice; /* the conditional operator in that item; NULL if the item is an `if` */
    const Expr *test;
} Branch;

typedef VECTOR(Branch) BranchList;

#define FORK_PARAMETER                                                                             \
    {"branch",                                                                                     \
     ARGUMENT_INTEGER,                                                                             \
     NULL,                                                                                         \
     0,                                                                                            \
     100000,                                                                                       \
     NULL,                                                                                         \
     "how many lines below the loop's first the branch stands; else the first that suits"}

/* Offers `rewrite` each branch that a FORK_PARAMETER admits, and returns its first proposal, or
 * else its first refusal. */
typedef Verdict BranchRewrite(const PassContext *context, const Branch *branch,
                              const PassArgs *args);
Verdict branch_propose(const PassContext *context, const Site *site, const PassArgs *args,
                       const PassValue *branch, BranchRewrite *rewrite);

/* What is left of the iteration once the test has given an outcome. */
StmtList branch_rest(const Branch *branch, bool outcome);

/* The loop with a body specialized for the outcome. The test must be pure. */
Counted branch_side(const Branch *branch, bool outcome);

/* A test that gives the same outcome at the start of the iteration; NULL if there is none. */
const Expr *branch_early_test(const Branch *branch);

typedef struct {
    const Refusal *refusal; /* if set, the rest is empty */
    const Expr *test;       /* in terms of the counter */
    Guard needs;
} Lookahead;

/* A test that gives an iteration's outcome even before earlier iterations have run. */
Lookahead branch_look_ahead(const PassContext *context, const Branch *branch);

/* A replacement for the loop, without the assignments that only the test needed. */
const Stmt *branch_tidy(const Branch *branch, const Stmt *replacement);

#endif
